import { OwlError } from '../../errors.js';
import type { Document } from '../../generated/event.js';
import { TaskActor } from '../../machine/actor.js';
import { carryOver, lossesOf, type StepMap, ungatedIn } from '../../machine/migration.js';
import type { EventOf } from '../../machine/state.js';
import { suggest } from '../../nearest.js';
import { Registry } from '../../project/registry.js';
import { changeOf } from '../../store/record.js';
import { buildWorkflow, type Workflow } from '../../workflow/workflow.js';
import { checkArtifact } from '../engine/artifact-checks.js';
import { changeTask, openTask } from '../engine/change.js';
import { inputsOf } from '../engine/creation.js';
import { rememberPin } from '../engine/load.js';
import { taskOutcome } from '../engine/outcome.js';
import { pinFor } from '../engine/pinning.js';
import { documentsAtStart } from '../engine/publication.js';
import { type Pinned, Task } from '../engine/task.js';
import { docsIn, workdirOf } from '../engine/workspace.js';
import { pairsOf, task } from '../fields.js';
import { invalid, operation, requirePerson } from '../operation.js';

function stepMapOf(from: Workflow, to: Workflow, given: string[] | undefined): StepMap {
  const pairs = pairsOf('map', given);
  for (const [old, renamed] of pairs) {
    if (!from.steps.has(old))
      throw new OwlError('unknown_step', `The task has no step "${old}". ${suggest(old, from.steps.keys())}`);
    if (!to.steps.has(renamed))
      throw new OwlError(
        'unknown_step',
        `The edited workflow has no step "${renamed}". ${suggest(renamed, to.steps.keys())}`,
      );
  }
  if (new Set(pairs.values()).size < pairs.size) throw invalid('--map gives two steps the same new id.');
  return Object.fromEntries(pairs);
}

/** The edited workflow may ask new things about artifacts that were handed in, and may publish other documents. */
async function factsFor(old: Task, pinned: Pinned): Promise<Pick<EventOf<'task.migrated'>, 'artifacts' | 'documents'>> {
  const { session, record, context } = old;
  const moved = new Task(session, old.stored, pinned, [], []);
  const keys = Object.keys(context.artifacts).filter((key) => pinned.workflow.artifacts.has(key));
  const read = await Promise.all(keys.map((key) => checkArtifact(moved, key, false)));
  // An edit since it was handed in stays drift.
  const unchanged = read
    .filter(({ key, facts }) => facts.hash === context.artifacts[key]?.hash)
    .map(({ key, facts: { invalid: broken, ...facts } }) => [key, facts] as const);
  const keep = (document: Document) => ({
    ...document,
    hash: (context.documents?.find(({ to }) => to === document.to) ?? document).hash,
  });
  const documents = documentsAtStart(
    pinned.workflow,
    record,
    docsIn(session.project, await workdirOf(session, record)),
  )?.map(keep);
  return { artifacts: Object.fromEntries(unchanged), documents };
}

export default operation({
  summary: 'Move a task to its workflow as that is now. Finished work is kept.',
  description:
    "It refuses to lose work, or to drop or loosen a gate, without a person's --force. A finished step that gains a gate is handed in again, and so is one that waits for an answer and whose gates changed.",
  access: 'works',
  input: {
    task,
    map: { type: 'strings', about: 'A renamed step, as old=new.' },
    input: { type: 'strings', about: 'A value for a new input, as name=value.' },
    dry_run: { type: 'boolean', about: 'Show what would change, and change nothing.' },
    force: { type: 'boolean', about: "Accept the losses that it would refuse. This is a person's decision." },
  },
  async run(session, input) {
    if (input.force) requirePerson(session);
    const opened = await openTask(session, input.task, { fromAfar: true });
    const { pin, hash, isStored } = await pinFor(
      session,
      new Registry(session.project, 'workflows').read(opened.workflow.id),
    );
    const pinned = rememberPin(hash, { pin, workflow: buildWorkflow(pin.definition) });
    const { workflow: to } = pinned;

    const plan = async (fresh: Task) => {
      const { workflow: from, snapshot, record } = fresh;
      if (from.kind !== to.kind)
        throw fresh.error({
          code: 'migration_refused',
          message: `The workflow's kind changed from ${from.kind} to ${to.kind}.`,
          fix: 'Create a new task.',
        });
      const map = stepMapOf(from, to, input.map);
      const losses = [...lossesOf(from, to, snapshot, map)];
      if (losses[0] && !input.force) {
        const fix =
          'Name each renamed step with --map old=new. To accept the loss, a person runs: owl task migrate <task> --force';
        throw fresh.error({
          code: 'migration_refused',
          message: losses[0].message,
          fix,
          details: { problems: losses },
        });
      }
      const given = pairsOf('input', input.input);
      const kept = Object.entries(snapshot.context.inputs).filter(
        ([name, value]) =>
          to.definition.inputs?.[name] && to.definition.inputs[name].enum?.map(String).includes(value) !== false,
      );
      const fixed = kept.find(([name, value]) => (given.get(name) ?? value) !== value);
      if (fixed) throw invalid(`The input ${fixed[0]} is "${fixed[1]}", and a migration does not change it.`);
      const inputs = inputsOf(
        to,
        [...new Map([...kept, ...given])].map((pair) => pair.join('=')),
      );
      const forced = losses.length ? losses.map(({ message }) => message) : undefined;
      const request = {
        type: 'task.migrated',
        workflow: { id: to.id, hash, kind: to.kind },
        map,
        inputs,
        forced,
        tree: fresh.tree,
        ...(await factsFor(fresh, pinned)),
      } as const;
      const event = fresh.stamped(request);
      const actor = TaskActor.restore({ workflow: to, snapshot: carryOver(from, to, snapshot, request) });
      const objection = fresh.objection(request) ?? actor.send(event);
      if (objection) throw fresh.error(objection);
      const { last_event, snapshot: earlier, ...header } = record;
      const before = (id: string) =>
        snapshot.value.steps[Object.keys(map).find((old) => map[old] === id) ?? id] ?? null;
      const steps = Object.entries(actor.snapshot.value.steps).map(([id, status]) => ({ id, was: before(id), status }));
      return {
        change: changeOf(fresh.id, { header, seq: last_event.seq }, [...fresh.actor.taken, event], actor.snapshot),
        steps,
        losses,
        not_run: ungatedIn(from, to, snapshot, map),
      };
    };

    const isCurrent = opened.record.workflow.hash === hash;
    const { steps, losses, not_run } = isCurrent ? { steps: [], losses: [], not_run: [] } : await plan(opened);
    const migrate = () =>
      changeTask(opened, async (fresh, transaction) => {
        if (fresh.record.workflow.hash === hash) return [];
        if (!isStored) transaction.pin(hash, pin);
        return [(await plan(fresh)).change];
      });
    const result = isCurrent || input.dry_run ? { task: opened, changed: false } : await migrate();
    return { dry_run: input.dry_run, steps, losses, not_run, ...(await taskOutcome(result)) };
  },
});
