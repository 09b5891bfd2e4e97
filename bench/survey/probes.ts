import { randomUUID } from 'node:crypto';
import fs from 'fs-extra';
import { samples } from '../../test/support/samples.js';
import { workflowText } from './build.js';
import type { Landmarks, Site, State } from './site.js';

export type Given = Record<string, unknown>;
type Prepare = (site: Site) => Given | Promise<Given>;

/** One use of a command, or of a view that only the board has. `prepare` runs before each call, outside the timing. */
export interface Probe {
  command: string;
  /** What sets it apart from the command's other probes. */
  note: string;
  prepare: Prepare;
  /** The refusal that is its right answer in an untidy project. */
  refusal?: string;
}

/** What has no probe, and why. */
export const UNSURVEYED = {
  run: 'its time is that of an agent',
  'store move': 'it needs PostgreSQL; see bench/move.ts',
  import: 'it needs a project of Ruby Owl',
  mcp: 'each of its tools is timed',
  board: 'each of its requests is timed',
};

const LANDMARKS: Record<keyof Landmarks, string> = {
  wide: 'many children',
  child: 'one of many children',
  deep: 'top of a deep family',
  leaf: 'bottom of a deep family',
  long: 'many events',
  steps: 'many steps',
  heavy: 'large artifact',
  old: 'archived',
  last: 'end of a chain',
};

const probe = (command: string, given: Given | Prepare = {}, note = '', refusal?: string): Probe => ({
  command,
  note,
  refusal,
  prepare: typeof given === 'function' ? given : () => given,
});
const flagged = (command: string, flag: string, refusal?: string) =>
  probe(command, { [flag]: true }, `--${flag.replace('_', '-')}`, refusal);
const at = (command: string, state: State, given: Given = {}) =>
  probe(command, async (site) => ({ task: await site.at(state), ...given }));
const on = (command: string, marks: (keyof Landmarks)[], given: Given = {}) =>
  marks.map((mark) => probe(command, (site) => ({ task: site.marks[mark], ...given }), LANDMARKS[mark]));

const reason = 'It is a survey.';
const unique = () => `x${randomUUID().slice(0, 8)}`;
const brief = { artifact: 'brief' };
const largeBrief = (site: Site) => site.read(`tasks/${site.marks.heavy}/brief.md`);

async function paper(site: Site, body = samples.brief) {
  const task = await site.task('paper');
  site.write(`tasks/${task}/brief.md`, body);
  return task;
}

async function written(site: Site) {
  const task = await paper(site);
  await site.owl.completeStep({ task, step: 'brief' });
  return { task };
}

const reading = [
  ...['config show', 'config validate', 'workflow list', 'artifact-type list', 'footprint'].map((name) => probe(name)),
  ...['task list', 'task tree', 'task current', 'archive list', 'inbox', 'next', 'context'].map((name) => probe(name)),
  ...['task index rebuild', 'pulse', 'overview', 'workers'].map((name) => probe(name)),
  ...['ready', 'blocked', 'all'].map((flag) => flagged('task list', flag)),
  probe('task list', { status: 'open', label: ['team-3'] }, 'filtered'),
  probe('config get', { key: 'workflow.default' }),
  probe('doctor', {}, '', 'problems_found'),
  flagged('replay', 'all', 'replay_mismatch'),
  probe('search', { query: 'invoice export' }),
  probe(
    'search',
    (site) => {
      for (const name of fs.readdirSync(site.path('.owl/local')))
        if (name.startsWith('search')) site.remove(`.owl/local/${name}`);
      return { query: 'invoice export' };
    },
    'the first',
  ),
  probe('hook', { event: 'session-start', host: 'claude', payload: '{}' }),
  probe('skill validate', (site) => ({ path: site.path('.claude/skills') })),
  ...['show', 'source', 'validate', 'diagram'].map((verb) => probe(`workflow ${verb}`, { workflow: 'long' })),
  probe('workflow', { workflow: 'long' }),
  probe('workflow test', { workflow: 'feature' }),
  ...['show', 'source', 'validate'].map((verb) => probe(`artifact-type ${verb}`, { type: 'brief' })),
  at('status', 'fresh'),
  probe('status', (site) => ({ task: site.marks.long.slice(0, -1) }), 'by a prefix'),
  ...on('status', ['wide', 'child', 'deep', 'leaf', 'long', 'steps', 'heavy', 'last']),
  ...on('next', ['wide', 'deep']),
  ...on('task inspect', ['wide']),
  ...on('task ready-steps', ['steps']),
  ...on('task aggregate-status', ['wide']),
  ...on('task diagram', ['wide', 'steps']),
  ...on('log', ['long']),
  ...on('replay', ['long'], { verify: true }),
  ...on('resume', ['long', 'wide'], { keep: true }),
  ...on('archive show', ['old']),
  ...on('archive read', ['old'], brief),
  ...['resolve', 'read', 'validate'].flatMap((verb) => on(`artifact ${verb}`, ['heavy'], brief)),
  ...on('step show', ['heavy'], { step: 'brief' }),
  ...on('dossier', ['long', 'wide', 'heavy']),
  ...on('timeline', ['long', 'steps']),
  ...on('changes', ['old']),
  at('matter', 'waiting', { step: 'ask' }),
];

const working = [
  probe('task create', { title: 'Limit requests' }),
  probe('task create', { title: 'Limit requests', workflow: 'long' }, LANDMARKS.steps),
  probe('task child create', (site) => ({ parent: site.marks.wide, title: 'One more part' }), LANDMARKS.wide),
  at('task use', 'fresh'),
  at('task update', 'fresh', { priority: 2 }),
  probe('task update', (site) => ({ task: site.marks.long, title: unique() }), LANDMARKS.long),
  probe('task update', (site) => ({ task: site.marks.wide, title: unique() }), LANDMARKS.wide),
  at('task abandon', 'fresh'),
  at('task reopen', 'abandoned'),
  at('task claim', 'fresh'),
  flagged('task claim', 'next'),
  at('task release', 'fresh'),
  probe('task dep add', async (site) => ({ task: await site.at('fresh'), on: site.marks.last })),
  probe('task dep rm', async (site) => {
    const link = { task: await site.at('fresh'), on: site.marks.last };
    await site.owl.addDependency(link);
    return link;
  }),
  at('step start', 'fresh', { step: 'work' }),
  at('step complete', 'running', { step: 'work' }),
  probe('step complete', async (site) => ({ task: await site.task('long'), step: 's0' }), LANDMARKS.steps),
  probe(
    'step complete',
    async (site) => ({ task: await paper(site, largeBrief(site)), step: 'brief' }),
    LANDMARKS.heavy,
  ),
  at('step skip', 'fresh', { step: 'work', reason }),
  at('step reopen', 'worked', { step: 'work' }),
  at('step fail', 'running', { step: 'work', reason }),
  at('step report', 'running', { step: 'work', template: true }),
  at('step verdict', 'judging', { step: 'judged', verdict: 'pass', reviewed: ['src'], confidence: 'high' }),
  at('verify', 'running', { step: 'work' }),
  at('approve', 'waiting', { step: 'ask' }),
  at('reject', 'waiting', { step: 'ask', reason }),
  at('step accept', 'waiting', { step: 'ask' }),
  at('step retry', 'stopped', { step: 'failing' }),
  at('step waive', 'stopped', { step: 'failing', reason }),
  at('handoff', 'running', { summary: reason }),
  at('task migrate', 'worked'),
  probe('artifact write', async (site) => ({ task: await paper(site), ...brief, body: largeBrief(site) })),
  probe('config set', { key: 'workflow.default', value: 'feature' }),
  probe('workflow new', () => ({ id: 'spare', force: true, body: workflowText('spare', [{ id: unique() }]) })),
  probe('workflow edit', () => ({ workflow: 'long', set: [`title=${unique()}`] })),
  probe('workflow add', { workflow: 'tdd' }),
  probe('artifact-type new', { id: 'spare', force: true }),
  probe('artifact-type edit', () => ({ type: 'plan', set: [`title=${unique()}`] })),
];

/** These change the working tree, which voids the evidence of the tasks that the others copy. */
const delivering = [
  probe('publish', written),
  probe('archive', async (site) => {
    const input = await written(site);
    await site.owl.publish(input);
    return input;
  }),
  probe('commit-push', async (site) => {
    const [task, file] = [await site.task('commit'), `src/${unique()}.js`];
    site.write(file, 'export {};\n');
    return { task, include: [file] };
  }),
  probe('promote', async (site) => {
    const parent = await site.task('family');
    const { action } = await site.owl.createChild({ parent, title: 'A slice', workflow: 'slice', worktree: true });
    const task = action.task_id ?? '';
    // Both branches go on, so that there is a merge to make.
    for (const folder of [`.owl/worktrees/${task}-a-slice`, '.']) {
      const file = `src/${unique()}.js`;
      site.write(`${folder}/${file}`, 'export {};\n');
      site.git('-C', folder, 'add', file);
      site.git('-C', folder, 'commit', '--quiet', '--message', 'Add a part');
    }
    await site.owl.completeStep({ task, step: 'work' });
    return { task };
  }),
  probe('init'),
  probe('upgrade'),
  flagged('uninstall', 'dry_run'),
];

export const probes = [...reading, ...working, ...delivering];
