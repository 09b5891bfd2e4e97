import { join } from 'node:path';
import fs from 'fs-extra';
import { samples } from '../../test/support/samples.js';
import { type Landmarks, Site } from './site.js';

const LARGE = { tasks: 10_000, children: 1000, depth: 16, events: 5000, steps: 200, bytes: 1e6, files: 50_000 };
const WORDS = 'limit request cache export invoice login search upload report retry queue token'.split(' ');

const range = (length: number) => [...Array(length).keys()];
const word = (at: number) => WORDS[at % WORDS.length] ?? '';
const sourceFile = (at: number) => `src/${word(at)}/part-${at % 499}/file-${at}.js`;

export const workflowText = (id: string, steps: object[], rest = {}) =>
  JSON.stringify({ id, ...rest, steps: steps.map((step) => ({ session_type: 'execution', ...step })) });

async function addWorkflows({ owl }: Site, steps: number): Promise<void> {
  const add = (...parts: Parameters<typeof workflowText>) =>
    owl.newWorkflow({ id: parts[0], body: workflowText(...parts) });
  const gates = [{ check: 'test' }];
  const brief = { artifacts: { brief: { type: 'brief' } } };
  await add('gated', [
    { id: 'work', optional: true, writes: ['src/**'], gates },
    { id: 'ask', gates: [...gates, { approve: 'Go on?' }] },
    { id: 'judged', gates: [{ judge: 'It is sound.' }] },
    { id: 'failing', gates: [{ run: ['git', 'no-such-command'] }], on_fail: { max_attempts: 1 } },
  ]);
  await add('family', [{ id: 'gather', requires_children: true }], { kind: 'composite_task' });
  await add('slice', [{ id: 'work', gates }]);
  await add('commit', [{ id: 'commit', action: 'commit' }]);
  await add(
    'paper',
    [
      { id: 'brief', creates: ['brief'] },
      { id: 'publish', requires: ['brief'], action: 'publish' },
      { id: 'archive', requires: ['publish'], action: 'archive' },
    ],
    { ...brief, publishes: [{ from: '{{task.id}}/brief.md', to: '{{task.id}}.md' }] },
  );
  await add(
    'long',
    range(steps).map((at) => ({ id: `s${at}`, requires: at ? [`s${at - 1}`] : [] })),
  );
}

/** A `feature` from its brief to the archive, with a copier for each state on the way. */
async function featureStages(site: Site) {
  const task = await site.task('feature');
  const stages = [];
  for (;;) {
    stages.push(await site.copier(task));
    const { action, bundle } = await site.owl.next({ task, start: true });
    const step = action.step_id ?? '';
    if (step === 'commit_push') break;
    for (const { key, path } of bundle && 'outputs' in bundle ? bundle.outputs : [])
      fs.outputFileSync(path, samples[key as keyof typeof samples]);
    if (step === 'implement') site.write(sourceFile(0), 'export const limit = 100;\n');
    await (action.kind === 'await_approval' ? site.owl.approve : site.owl.completeStep)({ task, step });
  }
  await site.owl.commitPush({ task });
  await site.owl.approve({ task, step: 'commit_push' });
  return { stages, closed: await site.copier(task), old: task };
}

/** A log in which one step is done and reopened again and again. */
async function longTask(site: Site, events: number): Promise<string> {
  const task = await site.task('slice');
  await site.owl.startStep({ task, step: 'work' });
  await site.owl.completeStep({ task, step: 'work' });
  await site.owl.reopenStep({ task, step: 'work' });
  const log = `tasks/${task}/events.jsonl`;
  const [created, ...round] = site.read(log).trim().split('\n');
  const repeated = range(Math.ceil(events / round.length)).flatMap((at) =>
    round.map((line) => line.replace('"id":"', `$&${at}`)),
  );
  site.write(log, `${[created, ...repeated].join('\n')}\n`);
  await site.owl.doctor({ fix: true });
  return task;
}

async function fill(site: Site, scale: number): Promise<Landmarks> {
  const size = (name: keyof typeof LARGE) => Math.max(1, Math.round(LARGE[name] * scale));
  const { owl } = site;
  for (const at of range(size('files'))) site.write(sourceFile(at), `export const ${word(at)} = ${at};\n`);
  site.git('init', '--initial-branch=main');
  await owl.init();
  await owl.setConfig({ key: 'settings.checks.test', value: '["git","--version"]' });
  await addWorkflows(site, size('steps'));
  site.commitAll();

  const long = await longTask(site, size('events'));
  const { stages, closed, old } = await featureStages(site);
  const open = [...stages.slice(0, -1)];
  for (const state of ['running', 'stopped', 'abandoned'] as const)
    open.push(await site.copier(await site.model(state)));
  const copyOpen = (at: number, header: Parameters<typeof closed>[0]) => (open[at % open.length] ?? closed)(header);

  const heavy = await site.task('paper');
  const item = (at: number) => `- The ${word(at)} of case ${at} is *checked* against \`${word(at * 7)}\`.\n`;
  const cases = range(Math.floor(size('bytes') / item(10_000).length)).map(item);
  await owl.writeArtifact({ task: heavy, artifact: 'brief', body: `${samples.brief}## Notes\n${cases.join('')}` });
  const copyHeavy = await site.copier(heavy);
  for (const at of range(Math.round(10 * scale))) copyHeavy({ title: `Specify the ${word(at)}` });

  const [wide, deep, steps] = [await site.task('family'), await site.task('family'), await site.task('long')];
  const copyParent = await site.copier(deep);
  const lowest = range(size('depth') - 1).reduce((parent_id) => copyParent({ parent_id }), deep);
  const leaf = copyOpen(0, { parent_id: lowest });
  const [child = ''] = range(size('children')).map((at) => copyOpen(at, { parent_id: wide, title: `Part ${at}` }));

  // Every fifth task joins one chain of dependencies, and the others form short ones.
  let [last, previous] = [old, old];
  const made = range(size('tasks') - size('children')).map((at) => {
    const header = {
      title: `Mend the ${word(at)} of the ${word(at >> 4)} ${at}`,
      at: new Date(Date.UTC(2025, 0, 1, at)).toISOString(),
      labels: [word(at >> 2), `team-${at % 7}`],
      priority: at % 4,
    };
    if (at % 27 < 10) return closed(header);
    if (at % 5 === 0) return (last = copyOpen(0, { ...header, blocked_by: [last] }));
    return (previous = copyOpen(at, { ...header, blocked_by: at % 4 ? [] : [previous] }));
  });
  site.commitAll();

  const live = made.filter((id) => id !== last && fs.existsSync(site.path(`tasks/${id}`)));
  const lease = { token_hash: 'unknown', by: 'someone', ttl_seconds: 365 * 86_400 };
  const { store } = site.session;
  for (const id of live.filter((_, at) => at % 50 === 1)) await store.changeClaim(id, () => lease);
  for (const id of live.filter((_, at) => at % 1200 === 2)) site.write(`tasks/${id}/task.yaml`, '<<<<<<< HEAD\n');
  for (const at of range(Math.round(100 * scale))) {
    site.write(sourceFile(at * 401), `export const edited = ${at};\n`);
    site.write(`notes/${word(at)}-${at}.txt`, `Look at the ${word(at)} again.\n`);
  }
  return { wide, child, deep, leaf, long, steps, heavy, old, last };
}

/** The project in `folder`, which is built unless it is there. A `scale` of 1 is large, and 0 has one of everything. */
export async function siteIn(folder: string, scale: number): Promise<Site> {
  const site = new Site(folder);
  const file = join(folder, 'landmarks.json');
  if (!fs.existsSync(file)) fs.writeJsonSync(file, await fill(new Site(folder), scale), { spaces: 2 });
  site.marks = fs.readJsonSync(file) as Landmarks;
  return site;
}
