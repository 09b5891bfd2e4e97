// A server on 127.0.0.1 that admits only TLS, with a certificate that it signed itself.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, onTestFinished, test } from 'vitest';
import { PostgresServer } from '../../bench/postgres-server.js';
import { projectAt } from './fixtures.js';

const RULES = `local all all trust
hostssl all hush_holder 127.0.0.1/32 cert
hostssl all all 127.0.0.1/32 scram-sha-256
`;

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** Makes `<name>.crt` and `<name>.key` in the server's data. */
function selfSigned(data, name, address = 'IP:127.0.0.1') {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}
    -addext subjectAltName=${address} -out ${name}.crt -keyout ${name}.key`;
  execFileSync('openssl', request.split(/\s+/), { cwd: data, stdio: 'ignore' });
  const { uid, gid } = fs.statSync(data);
  fs.chownSync(join(data, `${name}.key`), uid, gid);
}

test('Owl works over TLS with a certificate that it can verify, and says why it refuses any other.', async () => {
  const port = await freePort();
  const server = new PostgresServer(['fsync=off', 'ssl=on', 'ssl_ca_file=hush_holder.crt'], port);
  onTestFinished(() => server.remove());
  const data = join(server.folder, 'data');
  for (const name of ['server', 'hush_other', 'hush_holder']) selfSigned(data, name);
  fs.writeFileSync(join(data, 'pg_hba.conf'), RULES);
  await server.start();
  await server.query("CREATE USER hush_user SUPERUSER PASSWORD 'hush-word'; CREATE USER hush_holder SUPERUSER");

  const url = (options, login = 'hush_user:hush-word') =>
    `postgres://${login}@127.0.0.1:${port}/postgres?${options.replaceAll('~', encodeURIComponent(`${data}/`))}`;
  const trusted = 'sslmode=verify-full&sslrootcert=~server.crt';
  const p = await projectAt(url(trusted));
  const task = p.ok('task', 'create', 'A task', '--workflow', 'flow').task.id;
  const status = (OWL_DATABASE_URL) => p.owl('status', task, { env: { OWL_DATABASE_URL } });

  for (const good of [
    url('sslmode=require&sslrootcert=~server.crt'),
    url('sslmode=no-verify'),
    url(`${trusted}&sslcert=~hush_holder.crt&sslkey=~hush_holder.key`, 'hush_holder'),
  ])
    expect(status(good), good).toMatchObject({ task: { id: task } });

  for (const [bad, why] of [
    [url('sslmode=require'), /not accepted.*SELF_SIGNED.*sslrootcert=/],
    [url('sslmode=verify-full&sslrootcert=~hush_other.crt'), /not accepted.*sslrootcert=/],
    [url('sslmode=verify-full&sslrootcert=~'), /cannot be read/],
    [url(`${trusted}&sslcert=~hush_holder.crt&sslkey=~hush_other.key`), /TLS could not be set up/],
    [url(`${trusted}&sslcert=~hush_other.crt&sslkey=~hush_other.key`), /TLS could not be set up/],
    [url('uselibpqcompat=true&sslmode=verify-ca'), /needs sslrootcert/],
    [url(''), /only with TLS/],
    [url(trusted, 'hush_holder'), /client certificate/],
    [url(trusted, 'hush_user:hush-wrong'), /password was not accepted/],
  ]) {
    const { error } = status(bad);
    expect(`${error.code}: ${error.message} ${error.fix}`, bad).toMatch(new RegExp(`^store_refused.*${why.source}`));
    expect(JSON.stringify(error)).not.toMatch(/hush|127\.0/);
  }

  selfSigned(data, 'server', 'DNS:elsewhere.invalid');
  await server.query('SELECT pg_reload_conf()');
  await expect.poll(() => status(url(trusted)).error?.message, { timeout: 20_000 }).toContain('is for another name');
});
