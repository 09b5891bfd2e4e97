import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { times, whole } from './figures.js';
import { Case, measure } from './measure.js';
import { doStep, owlArgs, owlProject } from './owl-project.js';

const EVENTS = 10_000;

/** Thirty optional steps, ten of them side by side with every class of gate and a repair loop. */
function wideWorkflow(): string {
  const ten = [...Array(10).keys()];
  const gates = [{ check: 'test' }, { judge: 'Sound?' }, { approve: 'Go on?' }];
  const steps = [
    ...ten.map((n) => ({ id: `a${n}`, requires: n ? [`a${n - 1}`] : [] })),
    ...ten.map((n) => ({ id: `b${n}`, requires: ['a9'], gates, on_fail: { goto: 'a5' } })),
    ...ten.map((n) => ({ id: `c${n}`, requires: n ? [`c${n - 1}`] : ten.map((m) => `b${m}`) })),
  ];
  return JSON.stringify({
    id: 'wide',
    steps: steps.map((step) => ({ ...step, session_type: 'execution', optional: true })),
  });
}

/** A long replay and the model checker, against bare Node. Returns a section of Markdown. */
export async function replayReport(folder: string, runs: number): Promise<string> {
  const { workspace, owl } = await owlProject(folder, 1);
  const { id: task } = (await owl.currentTask()).task;
  // One real round, from the brief to the review and back, is repeated in the log.
  for (
    let answer = await owl.next({ start: true });
    answer.action.step_id !== 'merge_docs';
    answer = await owl.next({ start: true })
  ) {
    const step = answer.action.step_id ?? '';
    if (answer.action.kind === 'await_approval') await owl.approve({ step });
    else {
      doStep(workspace, answer);
      await owl.completeStep({ step });
    }
  }
  await owl.reopenStep({ step: 'brief' });
  const log = `tasks/${task}/events.jsonl`;
  const [created, ...round] = workspace.read(log).trim().split('\n');
  const repeated = Array.from({ length: EVENTS - 2 }, (_, at) =>
    (round[at % round.length] ?? '')
      .replace(/"id":"/, `$&${at}`)
      .replace(/"review":\{"hash":"/, `$&${Math.floor(at / round.length)}`),
  );
  workspace.write(log, `${[created, ...repeated].join('\n')}\n`);
  const { fixed } = await owl.doctor({ fix: true });
  assert.deepEqual((fixed[0] as { voided?: unknown } | undefined)?.voided, []);

  const shipped = readdirSync(new URL('../machines', import.meta.url));
  for (const workflow of shipped) await owl.addWorkflow({ workflow });
  await owl.newWorkflow({ id: 'wide', body: wideWorkflow() });
  workspace.write('empty.cjs', '');
  const timed = (line: string, expected: RegExp) =>
    new Case(workspace, () => ({ args: owlArgs(line), settle: (stdout: string) => assert.match(stdout, expected) }));
  const proof = (id: string) => timed(`workflow validate ${id}`, /"complete":true/);
  const node = new Case(workspace, () => ({ args: ['empty.cjs'], settle: () => undefined }));
  const replay = timed('replay --verify', new RegExp(`"seq":${EVENTS},.*"verified":true`));
  const status = timed('status', /"ok":true/);
  const [wide, proofs] = [proof('wide'), shipped.map(proof)];
  await measure([node, replay, status, wide, ...proofs], new Set(), runs);

  const slowest = Math.max(...proofs.map(({ ms }) => ms));
  const row = (name: string, ms: number, target: string, most: number) =>
    `| ${name} | ${whole(ms)} | ${times(ms / node.ms)} | ${target && `${target}: ${ms <= most ? 'met' : 'missed'}`} |`;
  return [
    '## Replay and the model checker\n',
    '| Command | ms | Times bare Node | Target |',
    '| --- | --: | --: | --- |',
    row(`\`replay --verify\`, ${whole(EVENTS)} events of \`feature\``, replay.ms, '100x', 100 * node.ms),
    row('`status` of that task', status.ms, '', 0),
    row('`workflow validate`, the slowest shipped workflow', slowest, '1 s', 1000),
    row('`workflow validate`, thirty steps with ten in parallel', wide.ms, '5 s', 5000),
  ].join('\n');
}
