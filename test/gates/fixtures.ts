import { stringify } from 'yaml';
import { node, project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';

/** A check that prints the file `state`, and passes if it starts with "ok". */
export const stateCheck = node(
  `const text = fs.readFileSync('state', 'utf8'); console.log(text); process.exit(text.startsWith('ok') ? 0 : 1)`,
);

export const build = { id: 'build', gates: [{ check: 'test' }] };
export const verdictGate = { artifact: 'review', field: 'verdict', in: ['accepted'] };
export const review = { id: 'review', creates: ['review'], gates: [verdictGate], on_fail: { goto: 'build' } };
export const reviewText = (verdict, note = '') => samples.review.replace('accepted', verdict) + note;

/** A project with one task, and short forms of the calls on that task. Its check reads `state`, which starts as "ok". */
export async function begin(steps, workflow = {}, { files, input, ...options } = {}) {
  const p = await project({ check: stateCheck, files: { state: 'ok', ...files }, ...options });
  return on(p, await p.task(steps, { ...usedBy(steps), ...workflow }, input));
}

function usedBy(steps) {
  const keys = steps.flatMap((step) => step.creates ?? []);
  return { artifacts: Object.fromEntries(keys.map((key) => [key, { type: key }])) };
}

export function on(p, task) {
  const call = (name) => (step, more) => p.api[name]({ task, step, ...more });
  return {
    p,
    task,
    start: call('startStep'),
    complete: call('completeStep'),
    verify: call('verify'),
    reopen: call('reopenStep'),
    approve: call('approve'),
    retry: call('retryStep'),
    accept: call('acceptStep'),
    skip: (step) => call('skipStep')(step, { reason: 'Not needed' }),
    fail: (step, reason = 'Stuck') => call('failStep')(step, { reason }),
    reject: (step, reason = 'Not this') => call('reject')(step, { reason }),
    waive: (step, reason = 'Known') => call('waiveStep')(step, { reason }),
    judge: (step, verdict, more) =>
      call('judgeStep')(step, { verdict, confidence: 'high', reviewed: ['the diff'], ...more }),
    commit: (more) => p.api.commitPush({ task, ...more }),
    refused: (step) => refusal(call('completeStep')(step)),
    bundle: async (step) => (await call('showStep')(step)).bundle,
    artifact: (key, text) => p.artifact(task, key, text),
    steps: () => p.steps(task),
    card: async () => (await p.api.next({ task })).action,
    events: async () => (await p.api.log({ task, all: true })).events,
    context: async () => (await p.stored(task)).record.snapshot.context,
  };
}

export const codeOf = async (call) => (await refusal(call)).code;

export const defineType = (p, id, definition) => p.api.newArtifactType({ id, body: stringify({ id, ...definition }) });
