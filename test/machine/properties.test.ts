import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { createActor, createMachine } from 'xstate';
import { actions, compileWorkflow, guards } from '../../src/index.js';
import { cardOf } from '../../src/machine/card.js';
import { replay } from '../../src/machine/replay.js';
import { objectionTo } from './oracle.js';
import { awaited, decisions, definitions, json, moves, World } from './random.js';

const schema = (name) => JSON.parse(readFileSync(new URL(`../../schemas/${name}.json`, import.meta.url), 'utf8'));
const ajv = new Ajv({ schemas: [schema('event'), schema('task')], strict: false });

/** Plays random commands on random workflows. `each` sees every event that is taken, and `last` the end of each run. */
function explore(numRuns, { each, last }) {
  const property = fc.property(definitions, fc.constantFrom('small', 'large'), moves, (definition, size, played) => {
    const world = new World(definition, size);
    const history = [{}];
    for (const move of played) {
      const before = world.statuses;
      const event = world.play(move);
      if (!event) continue;
      history.push(before);
      each?.(world, event, history);
    }
    last?.(world);
  });
  // OWL_TEST_DEPTH=25 gives a longer search, after a change to the machine.
  return fc.assert(property, { seed: 3, numRuns: numRuns * Number(process.env.OWL_TEST_DEPTH ?? 1) });
}

it('finds no way to done past a failed, stale or missing gate', async () => {
  const seen = new Set();
  await explore(400, {
    each({ workflow, log, statuses, actor }, event, history) {
      for (const step of workflow.steps.values()) {
        const status = statuses[step.id];
        seen.add(status).add(event.type);
        if (status === 'done')
          expect(
            objectionTo(step, log, (id, at) => history[at][id] === 'done'),
            step.id,
          ).toBeUndefined();
        if (status === 'skipped') expect(step.optional || step.when).toBeTruthy();
      }
      if (actor.snapshot.value.task === 'done')
        expect(Object.values(statuses).filter((status) => status !== 'done' && status !== 'skipped')).toEqual([]);
    },
  });
  expect([...seen]).toEqual(
    expect.arrayContaining([...Object.keys(awaited), 'done', 'skipped', ...decisions.map((name) => `step.${name}`)]),
  );
});

it("lets nothing but a person's decision clear a stop, and no step fail past its limit without one", async () => {
  const isDecision = (event) => decisions.some((name) => event.type === `step.${name}`);
  const isFailure = (event) => event.type === 'step.failed' || (event.verdict === 'fail' && event.confidence !== 'low');
  await explore(200, {
    each({ workflow, log, statuses }, event, history) {
      for (const { id, max_attempts } of workflow.steps.values()) {
        if (history.at(-1)[id] === 'stopped' && statuses[id] !== 'stopped')
          expect(isDecision(event) && event.step).toBe(id);
        const own = log.flatMap((logged, at) =>
          logged.step === id ? [{ ...logged, left: (history[at + 1] ?? statuses)[id] }] : [],
        );
        const failures = own
          .slice(own.findLastIndex(isDecision) + 1)
          .filter(
            (logged) =>
              isFailure(logged) ||
              (logged.type === 'step.submitted' && ['pending', 'ready', 'running'].includes(logged.left)),
          );
        expect(failures.length).toBeLessThanOrEqual(max_attempts);
      }
    },
  });
});

it('leaves no task stuck: good work and a willing person finish it by following the cards', async () => {
  await explore(200, {
    last(world) {
      world.send({ type: 'task.reopened' });
      for (let turns = 0; turns < 100 && world.actor.snapshot.value.task !== 'done'; turns++) {
        const { artifacts } = world.actor.snapshot.context;
        const drifted = Object.keys(artifacts).filter((key) => artifacts[key].hash !== world.files[key].hash);
        const {
          step_id: step,
          blocker,
          command,
        } = cardOf('T', world.workflow, world.actor.snapshot, { drifted, waiting_on: [] });
        const name = awaited[world.statuses[step]];
        if (blocker === 'artifact_drift') world.command('reopened', command.split(' ').at(-1));
        else if (name === 'submitted' || !world.command(name, step)) {
          world.write(step, 'good');
          world.command('submitted', step);
        }
      }
      expect(world.actor.snapshot.value.task).toBe('done');
    },
  });
});

it('replays each log to its snapshot, also on the definition as plain JSON, and stores only what the schemas allow', async () => {
  await explore(100, {
    last({ workflow, log, actor }) {
      const replayed = [
        ...replay(
          { get: () => workflow },
          log.map((event, at) => ({ ...event, id: String(at) })),
        ),
      ];
      expect(replayed.filter(({ ignored }) => ignored)).toEqual([]);
      expect(replayed.at(-1).snapshot).toEqual(actor.snapshot);

      const definition = compileWorkflow(workflow);
      expect(json(definition)).toEqual(definition);
      const plain = createActor(createMachine(json(definition), { guards, actions })).start();
      for (const event of log) plain.send(event);
      expect(json(plain.getPersistedSnapshot())).toEqual(json(actor.snapshot));

      for (const event of log) expect(ajv.validate('event.json', event), ajv.errorsText()).toBe(true);
      expect(ajv.validate('task.json#/definitions/Snapshot', json(actor.snapshot)), ajv.errorsText()).toBe(true);
    },
  });
});

it('skips no later step on an edited artifact that then fails its own gate', () => {
  const good = { artifact: 'one', field: 'verdict', in: ['good'] };
  const steps = [
    { id: 'one', session_type: 'execution', creates: ['one'], gates: [good], on_fail: { max_attempts: 1 } },
    { id: 'two', session_type: 'execution', requires: ['one'], when: good },
  ];
  const world = new World({ id: 'edited', steps, artifacts: { one: { type: 'note' } } }, 'large');
  world.command('submitted', 'one');
  world.write('one', 'bad');
  world.command('accepted', 'one');
  expect(world.statuses).toEqual({ one: 'stopped', two: 'pending' });
});
