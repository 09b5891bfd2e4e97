import fs from 'fs-extra';
import { newProjectKey } from '../../src/project/config.js';
import { sql } from '../support/database.js';
import { project } from '../support/project.js';

export const STEPS = [{ id: 'write', creates: ['brief'] }, { id: 'build' }];
export const ARTIFACTS = { artifacts: { brief: { type: 'brief' } } };

/** A project on files that has its key. */
export async function onFiles(options = {}) {
  const p = await project({ backend: 'filesystem', ...options });
  await p.api.setConfig({ key: 'project.key', value: newProjectKey() });
  return p;
}

export const moveIn = (p, input = {}, options = {}) => p.api.moveStore({ to: 'postgres', ...input }, options);
export const moveOut = (p, input = {}, options = {}) => p.api.moveStore({ to: 'filesystem', ...input }, options);

export const backendOf = async (p) => (await p.api.getConfig({ key: 'settings.storage.backend' })).value;
export const keyOf = async (p) => (await p.api.getConfig({ key: 'project.key' })).value;
export const titlesOf = async (p) => (await p.api.listTasks({ all: true })).tasks.map(({ title }) => title).sort();

export function editBackend(p, from, to) {
  p.write('.owl/config.yaml', p.read('.owl/config.yaml').replace(`backend: ${from}`, `backend: ${to}`));
}

/** Every file's bytes and every folder under `folder`, without the index, which is a cache. */
export function bytesIn(p, folder) {
  const names = fs.readdirSync(p.path(folder), { recursive: true }).filter((name) => name !== 'index.yaml');
  return Object.fromEntries(
    names.map((name) => {
      const path = p.path(folder, name);
      const stats = fs.statSync(path);
      return [name, stats.isFile() ? [stats.mode & 0o100, fs.readFileSync(path, 'base64')] : 'folder'];
    }),
  );
}

/** All that the database holds of a project, but for its counter of changes and the homes. */
export async function rowsOf(p) {
  const [key, rows] = [await keyOf(p), {}];
  for (const table of ['owl_tasks', 'owl_events', 'owl_files', 'owl_reports', 'owl_pins']) {
    const row = `to_jsonb(t) - '{revision,checkout,host,code,form}'::text[]`;
    rows[table] = await sql(`SELECT ${row} AS row FROM ${table} t WHERE project = $1 ORDER BY 1`, [key]);
  }
  return rows;
}
