// Random workflows, and a world in which random commands become events with true facts.
import * as fc from 'fast-check';
import { TaskActor } from '../../src/machine/actor.js';
import { pendingGate, waivable } from '../../src/machine/assessment.js';
import { alreadyHolds } from '../../src/machine/repeat.js';
import { buildWorkflow } from '../../src/workflow/workflow.js';

const rarely = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, arbitrary);

const stepShape = fc.record({
  requires: fc.uniqueArray(fc.nat(3), { minLength: 1, maxLength: 2 }),
  root: rarely(fc.constant(true)),
  goto: rarely(fc.nat(3)),
  optional: rarely(fc.constant(true)),
  when: rarely(fc.constantFrom('input', 'artifact')),
  action: rarely(fc.constantFrom('publish', 'commit')),
  gates: fc.array(fc.constantFrom('check', 'red', 'artifact', 'judge', 'approve'), { maxLength: 3 }),
  max_attempts: fc.integer({ min: 1, max: 3 }),
});

function stepOf({ requires, root, goto, when, gates, max_attempts, ...rest }, at) {
  const id = `s${at}`;
  const earlier = at === 0 || root ? [] : [...new Set(requires.map((n) => `s${n % at}`))];
  const verdict = (artifact) => ({ artifact, field: 'verdict', in: ['good'] });
  const forms = {
    check: { check: 'test' },
    red: { run: ['red'], expect: 'fail' },
    artifact: verdict(id),
    judge: { judge: 'Sound.' },
    approve: { approve: 'Yes?' },
  };
  return {
    ...{ id, session_type: 'execution', requires: earlier, creates: [id], ...rest },
    when: when === 'input' ? { input: 'size', in: ['large'] } : when && earlier[0] && verdict(earlier[0]),
    gates: gates.map((kind) => forms[kind]),
    on_fail: { goto: earlier[goto % earlier.length], max_attempts },
  };
}

export const definitions = fc
  .record({
    shapes: fc.array(stepShape, { minLength: 1, maxLength: 5 }),
    budget: rarely(fc.constantFrom({ attempts: 2 }, { minutes: 9 })),
  })
  .map(({ shapes, budget }) => {
    const steps = shapes.map(stepOf);
    return {
      id: 'random',
      budget,
      steps,
      artifacts: Object.fromEntries(steps.map(({ id }) => [id, { type: 'note' }])),
    };
  });

const commands = ['started', 'submitted', 'judged', 'approved', 'acted', 'failed', 'skipped', 'reopened'];
export const decisions = ['approved', 'rejected', 'waived', 'retried', 'accepted'];

export const moves = fc.array(
  fc.record({
    // Most moves are what the step waits for, or few runs would get anywhere.
    command: fc.oneof(
      { arbitrary: fc.constant('awaited'), weight: 3 },
      {
        arbitrary: fc.constantFrom(...commands, ...decisions, 'task.abandoned', 'task.reopened', 'task.reopened'),
        weight: 2,
      },
    ),
    step: fc.nat(59),
    edit: rarely(fc.constantFrom('code', 'code', 'good', 'bad')),
    trouble: rarely(
      fc.constantFrom(
        'wrong',
        'wrong',
        'unrun',
        'timed_out',
        'not_started',
        'unconfigured',
        'invalid',
        'outside',
        'low',
      ),
    ),
  }),
  { minLength: 15, maxLength: 50 },
);

export const awaited = {
  ready: 'submitted',
  running: 'submitted',
  judging: 'judged',
  awaiting_approval: 'approved',
  acting: 'acted',
  stopped: 'retried',
};

export class World {
  log = [];
  clock = 0;
  code = 0;
  files = {};

  constructor(definition, size) {
    this.workflow = buildWorkflow(definition);
    this.actor = TaskActor.restore({ workflow: this.workflow });
    for (const { id } of definition.steps) this.write(id, 'good');
    const workflow = { id: 'random', hash: '0', kind: 'task' };
    this.send({ type: 'task.created', title: 'T', slug: 't', workflow, inputs: { size }, tree: this.tree });
  }

  get tree() {
    return { hash: String(this.code).padStart(40, '0') };
  }

  get statuses() {
    return this.actor.snapshot.value.steps;
  }

  write(key, verdict) {
    this.files[key] = { hash: String(++this.clock), fields: { verdict } };
  }

  /** Returns the event if the machine took it. Its state then goes through JSON, as between two commands. */
  send(request) {
    const event = json({ ...request, at: new Date(++this.clock * 60_000).toISOString(), by: 'someone', via: 'test' });
    if (alreadyHolds(this.workflow, this.actor.snapshot, event) || this.actor.send(event)) return undefined;
    this.log.push(event);
    this.actor = TaskActor.restore({ workflow: this.workflow, snapshot: json(this.actor.snapshot) });
    return event;
  }

  play({ command, step: pick, edit, trouble }) {
    if (command.startsWith('task.')) return this.send({ type: command });
    const all = Object.keys(this.statuses);
    const active = all.filter((id) => awaited[this.statuses[id]]);
    const among = command === 'awaited' && active.length ? active : all;
    const step = among[pick % among.length];
    if (edit === 'code') this.code++;
    else if (edit) this.write(step, edit);
    return this.command(command === 'awaited' ? (awaited[this.statuses[step]] ?? 'accepted') : command, step, trouble);
  }

  command(name, step, trouble) {
    const { context } = this.actor.snapshot;
    const { gates } = this.workflow.steps.get(step);
    const drifted = Object.keys(context.artifacts).filter(
      (key) => context.artifacts[key].hash !== this.files[key].hash,
    );
    const artifacts = { [step]: { ...this.files[step], invalid: trouble === 'invalid' } };
    const run = ({ expect }) => ({
      ...{ argv: ['x'], ms: 1, signature: String(this.code % 2) },
      ...(trouble === 'timed_out' || trouble === 'not_started'
        ? { ending: trouble, exit_code: null }
        : { ending: 'exited', exit_code: Number((expect === 'fail') !== (trouble === 'wrong')) }),
    });
    const ran = trouble === 'unrun' || trouble === 'unconfigured' ? [] : [...gates.entries()];
    const submission = {
      ...{ artifacts, drifted, outside: trouble === 'outside' ? ['file'] : [] },
      unconfigured: trouble === 'unconfigured' ? ['test'] : [],
      commands: Object.fromEntries(ran.flatMap(([at, gate]) => (gate.kind === 'command' ? [[at, run(gate)]] : []))),
    };
    const gate = pendingGate({ step, gates }, context) ?? 0;
    const reason = `Reason ${this.clock}`;
    const facts = {
      started: { drifted },
      submitted: submission,
      accepted: submission,
      judged: {
        ...{ artifacts, drifted, gate, reviewed: ['all'], findings: [], signature: 'findings' },
        ...{ verdict: trouble === 'wrong' ? 'fail' : 'pass', confidence: trouble === 'low' ? 'low' : 'high' },
      },
      approved: { artifacts, drifted, gate: trouble === 'wrong' ? gate + 1 : gate },
      acted: { artifacts, drifted },
      failed: { artifacts, reason, signature: reason },
      rejected: { artifacts, reason },
      waived: { artifacts, reason, gate: waivable({ step, gates }, context, { ...submission, tree: this.tree }) },
      retried: { artifacts },
      skipped: { drifted, reason },
      reopened: {},
    };
    return this.send({ type: `step.${name}`, step, tree: this.tree, ...facts[name] });
  }
}

export const json = (value) => JSON.parse(JSON.stringify(value));
