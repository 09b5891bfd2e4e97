import { Project, project, refusal, scratch } from '../support/project.js';

/** A committed project with two workflows: `job` has the steps work and wrap, and `family` waits for children. */
export async function familyProject() {
  const p = await project();
  await p.workflow([{ id: 'work' }, { id: 'wrap' }], { id: 'job' });
  await p.workflow([{ id: 'gather', requires_children: true }, { id: 'archive', action: 'archive' }, { id: 'last' }], {
    id: 'family',
    kind: 'composite_task',
  });
  p.commitAll();
  return p;
}

export const create = async (p, workflow = 'job', input = {}) =>
  (await p.api.createTask({ title: 'A task', workflow, ...input })).task.id;

export const child = async (p, parent, workflow = 'job', input = {}) =>
  (await p.api.createChild({ parent, title: 'A child', workflow, ...input })).task.id;

export const codeOf = async (call) => (await refusal(call)).code;
export const statusOf = async (p, task) => (await p.api.status({ task })).task.status;
export const listed = async (p, filter = {}) => (await p.api.listTasks(filter)).tasks.map(({ id }) => id);
export const filesOf = (p, task) => ['task.yaml', 'events.jsonl'].map((name) => p.read(`tasks/${task}/${name}`));

export function cloneOf(p) {
  p.commitAll();
  const other = new Project(scratch());
  p.git('clone', '--quiet', p.root, other.root);
  other.identify();
  return other;
}

/** Commits on both sides and merges, leaving any conflict in place. Returns the paths in conflict. */
export function merge(into, from, { commit = 'HEAD', options = [] } = {}) {
  for (const side of [into, from]) side.commitAll();
  into.git('fetch', '--quiet', from.root, 'main');
  try {
    into.git('merge', '--no-edit', ...options, commit === 'HEAD' ? 'FETCH_HEAD' : commit);
  } catch (error) {
    if (!error.stdout.includes('CONFLICT')) throw error;
  }
  return into.git('diff', '--name-only', '--diff-filter=U').split('\n').filter(Boolean);
}
