// Starts the one server that the tests of the PostgreSQL run share. Each test's project has a key of its own in it.
import { postgresPrograms, PostgresServer } from '../../bench/postgres-server.js';

export default async function setup({ provide }) {
  if (!postgresPrograms && !process.env.CI) return undefined;
  const server = await new PostgresServer(['fsync=off']).start();
  provide('databaseUrl', server.url());
  return () => server.remove();
}
