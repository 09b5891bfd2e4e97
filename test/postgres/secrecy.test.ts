import { basename, join } from 'node:path';
import fs from 'fs-extra';
import { expect, it } from 'vitest';
import { node } from '../support/project.js';
import { ownServer, projectAt } from './fixtures.js';

const textsIn = (root) =>
  fs.readdirSync(root, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const path = join(entry.parentPath, entry.name);
    return entry.isFile() ? `${path}\n${fs.readFileSync(path, 'latin1')}` : [];
  });

/** A server that asks everyone but its administrator for a password, and waits for it longer than a test does. */
async function guardedServer() {
  const server = await ownServer();
  fs.writeFileSync(join(server.folder, 'data/pg_hba.conf'), 'local all owl trust\nlocal all all scram-sha-256\n');
  await server.query('ALTER SYSTEM SET authentication_timeout = 600');
  await server.query('SELECT pg_reload_conf()');
  return server;
}

it('a command whose URL lacks the password ends without waiting for the server', async () => {
  const p = await projectAt((await guardedServer()).url().replace('owl:not-asked-for', 'someone'));
  expect((await p.start('task', 'list')).error.message).toContain('password is missing');
});

it('no part of the URL reaches any output or file, whether it is good, malformed or refused', async () => {
  const server = await guardedServer();
  for (const statement of [
    "CREATE USER hush_user PASSWORD 'hush/word'",
    "CREATE USER hush_guest PASSWORD 'hush'",
    'CREATE DATABASE hush_base OWNER hush_user',
    'REVOKE CREATE ON SCHEMA public FROM PUBLIC',
  ])
    await server.query(statement);
  const at = (start, more = '') => `${start}?host=${encodeURIComponent(server.folder)}${more}`;
  const good = 'postgres://hush_user:hush%2Fword@/hush_base';
  const secret = new RegExp(`hush|${basename(server.folder)}`);

  const printsEnvironment = node('console.log(process.env); process.exit(1)');
  const p = await projectAt(at(good), [{ id: 'a', gates: [{ run: printsEnvironment }] }], {});
  const outputOf = (args, url = at(good)) => {
    const { stdout, stderr } = p.run(args, { env: { OWL_DATABASE_URL: url, OWL_DEBUG: '1' } });
    expect(stdout + stderr).not.toMatch(secret);
    return stdout + stderr;
  };
  outputOf(['task', 'create', 'A task', '--workflow', 'flow', '--start']);
  expect(outputOf(['step', 'complete', 'a', '--json'])).toContain('gate_failed');
  for (const args of [['config', 'show'], ['doctor'], ['handoff'], ['log', '--json']]) outputOf(args);

  for (const [url, why] of [
    [at('postgres://hush_user:hush-wrong@/hush_base'), 'password was not accepted'],
    [at('postgres://hush_nobody:hush@/hush_base'), 'password was not accepted'],
    [at('postgres://hush_user@/hush_base'), 'password is missing'],
    [at('postgres://hush_user:hush%2Fword@/hush_other'), 'does not exist'],
    [at('postgres://hush_guest:hush@/hush_base'), 'lacks a privilege'],
    [at('postgres://hush_guest:hush@/postgres'), 'lacks a privilege'],
    [at('postgres://hush_user:hush/word@/hush_base'), 'malformed'],
    [at('postgres://hush_user:hush@[hush/hush_base'), 'malformed'],
    [at('mysql://hush_user:hush@/hush_base'), 'does not start with postgres://'],
    [at(good, '%2Fhush'), 'nothing listens'],
    [at(good, `&sslrootcert=${encodeURIComponent(p.path('hush.pem'))}`), 'cannot be read'],
    [at(good, '&options=-c%20hush%3Dhush'), 'database reported'],
  ])
    expect(outputOf(['task', 'create', 'More', '--workflow', 'flow'], url), url).toContain(why);

  const files = [...textsIn(p.root), ...textsIn(p.home)];
  expect(files.filter((text) => text.includes("USER: 'tester'"))).not.toEqual([]);
  expect(files.filter((text) => secret.test(text))).toEqual([]);
});

it('a URL that an agent quotes in a reason is not stored', async () => {
  const url = (await ownServer()).url();
  const p = await projectAt(url);
  const task = await p.task([{ id: 'a' }]);
  await p.api.failStep({ task, reason: `Could not reach ${url} at all.` });
  expect((await p.api.log({ task })).events.at(-1).reason).toBe('Could not reach [redacted] at all.');
});
