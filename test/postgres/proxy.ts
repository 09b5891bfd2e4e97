// Stands between Owl and the shared server, on a socket of its own, and cuts the line when it is told to.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { databaseUrl } from '../support/database.js';
import { scratch } from '../support/project.js';

const SOCKET = '.s.PGSQL.5432';

export async function proxy() {
  const [base, host] = databaseUrl.split('?host=');
  const folder = scratch('owl-proxy-');
  const sockets = new Set();
  let plan;
  const server = createServer((client) => {
    const database = connect(join(decodeURIComponent(host), SOCKET));
    const cut = () => [client, database].forEach((socket) => socket.destroy());
    for (const socket of [client, database]) sockets.add(socket.on('error', cut).on('close', cut));
    let [isGreeting, dropsReply] = [true, false];
    // The client writes a query in one piece, and waits for its answer.
    client.on('data', (message) => {
      const isDue = !isGreeting && plan && --plan.left === 0;
      isGreeting = false;
      if (isDue && !plan.forwarded) return cut();
      dropsReply ||= isDue;
      return database.write(message);
    });
    database.on('data', (reply) => (dropsReply ? cut() : client.write(reply)));
  });
  await once(server.listen(join(folder, SOCKET)), 'listening');
  onTestFinished(() => (sockets.forEach((socket) => socket.destroy()), void server.close()));
  return {
    url: `${base}?host=${encodeURIComponent(folder)}`,
    /** Runs `work`, whose query number `at` is lost, or with `forwarded` its answer. Without so many, nothing is cut. */
    async cutting(at, forwarded, work) {
      plan = { left: at, forwarded };
      const result = await work();
      const wasCut = plan.left <= 0;
      plan = undefined;
      return { result, wasCut };
    },
  };
}
