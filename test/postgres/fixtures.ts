import { randomBytes } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { PostgresServer } from '../../bench/postgres-server.js';
import { databaseUrl, sql } from '../support/database.js';
import { project } from '../support/project.js';

/** A server for this test alone, which it may stop. */
export async function ownServer() {
  const server = new PostgresServer(['fsync=off']);
  onTestFinished(() => server.remove());
  return server.start();
}

/** The URL of a new database on the shared server, without Owl's tables. */
export async function emptyDatabase() {
  const name = `db${randomBytes(6).toString('hex')}`;
  await sql(`CREATE DATABASE ${name}`);
  return databaseUrl.replace('/postgres?', `/${name}?`);
}

/** A project with the workflow `flow`, which has not yet been to the database at `url`. */
export async function projectAt(url, steps = [{ id: 'a' }, { id: 'b' }], options = { git: false }) {
  const p = await project(options);
  p.env.OWL_DATABASE_URL = url;
  await p.workflow(steps);
  return p;
}

export const create = async (p, input = {}) =>
  (await p.api.createTask({ title: 'A task', workflow: 'flow', ...input })).task.id;
