import { existsSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { OwlError } from '../../errors.js';
import { type Difference, differences, reasonsFor } from '../../machine/explanation.js';
import { replay, type Replayed } from '../../machine/replay.js';
import { suggest } from '../../nearest.js';
import { type Header, headerAfter, type LoggedEvent } from '../../store/record.js';
import { resolveId } from '../engine/current.js';
import { task } from '../fields.js';
import { invalid, operation } from '../operation.js';
import type { Session } from '../session.js';
import { stepStates } from '../tasks/status.js';
import { exported, type History, historyOf, importedHistory } from './history.js';

/** These change with every event, and say nothing that the event does not. */
const BOOKKEEPING = /^context\.(spent\.since|steps\.[^.]+\.(reached|settled|running))$/;

export interface Change {
  seq: number;
  at: string;
  by: string;
  type: string;
  step?: string;
  ignored?: string;
  changes: Difference[];
}

function playTo({ id, events, workflows }: History, seq: number, changes?: Change[]) {
  let header: Header | undefined;
  let last: Replayed<LoggedEvent> | undefined;
  let played = 0;
  for (const now of replay(workflows, events)) {
    const { event, ignored, snapshot } = now;
    const before = { header, last };
    if (!ignored) header = headerAfter(id, header, event);
    changes?.push({
      ...{
        seq: played + 1,
        at: event.at,
        by: event.by,
        type: event.type,
        step: 'step' in event ? event.step : undefined,
        ignored,
      },
      changes: [
        ...differences(before.header ?? header, header),
        ...differences(before.last?.snapshot ?? { ...snapshot, value: {} }, snapshot),
      ].filter(({ path }) => !BOOKKEEPING.test(path)),
    });
    last = now;
    if (++played === seq) break;
  }
  if (!last || !header)
    throw new OwlError('task_damaged', `${id} cannot be replayed: its log lacks the event that created it.`);
  return {
    header,
    snapshot: last.snapshot,
    workflow: last.workflow,
    last_event: { seq: played, id: last.event.id, at: last.event.at },
  };
}

export function mismatchesOf(
  history: History,
  { header, last_event, snapshot } = playTo(history, history.events.length),
): Difference[] {
  const replayed = JSON.stringify({ ...header, last_event, snapshot });
  if (replayed === JSON.stringify(history.stored)) return [];
  return [...differences(history.stored ?? {}, JSON.parse(replayed))].slice(0, 50);
}

export function describe([first]: Difference[]): string {
  return `${first?.path ?? ''} is stored as ${JSON.stringify(first?.from).slice(0, 200)}, and replays to ${JSON.stringify(first?.to).slice(0, 200)}`;
}

export async function replayAll(session: Session) {
  const ids = await session.store.ids();
  const problems: { task_id: string; message: string }[] = [];
  for (const task_id of ids) {
    try {
      const mismatches = mismatchesOf(await historyOf(session, task_id));
      if (mismatches.length) problems.push({ task_id, message: `In ${task_id}, ${describe(mismatches)}.` });
    } catch (error) {
      problems.push({ task_id, message: OwlError.from(error).message });
    }
  }
  return { problems, total: ids.length };
}

async function verifyAll(session: Session) {
  const { problems, total } = await replayAll(session);
  if (problems[0]) throw new OwlError('replay_mismatch', problems[0].message, { details: { problems, total } });
  return { verified: true, total };
}

export default operation({
  summary: "Replay a task's log on its machine, and show the state after any event.",
  description: 'It runs no check, and changes nothing in the project.',
  access: 'reads',
  input: {
    task,
    to: { type: 'integer', min: 1, about: 'Stop after the event with this number.' },
    diff: { type: 'boolean', about: 'Show what each event changed.' },
    why: { type: 'string', about: 'Explain why this step is not ready.' },
    verify: { type: 'boolean', about: 'Compare the result with the stored snapshot.' },
    all: { type: 'boolean', about: 'Verify every task of the project, the archived ones too.' },
    export: {
      type: 'string',
      about:
        'Write a new file that replays anywhere. It holds the log and the workflow, and no artifact, prompt or code.',
    },
    from: { type: 'string', about: 'Replay an exported file instead. It needs no project.' },
  },
  async run(session, input) {
    const { all, verify, ...others } = input;
    if (all && Object.values<unknown>(others).some((value) => value !== undefined))
      throw invalid('--all verifies every task, and takes no task and no other flag.');
    if (all) return verifyAll(session);
    const file = input.from ?? (input.task?.endsWith('.json') ? input.task : undefined);
    const history =
      file === undefined
        ? await historyOf(session, await resolveId(session, input.task))
        : await importedHistory(session, file);
    const { id, events } = history;
    const total = events.length;
    if ((input.to ?? total) > total)
      throw invalid(`${id} has ${total} events.`, `Give --to a number from 1 to ${total}.`);
    const path = input.export === undefined ? undefined : resolve(session.cwd, input.export);
    if (path && existsSync(path))
      throw new OwlError('already_exists', `${path} exists.`, { fix: 'Choose another name.' });
    if (path) writeFileSync(path, exported(history), { flag: 'wx' });

    const changes: Change[] | undefined = input.diff ? [] : undefined;
    const played = playTo(history, input.to ?? total, changes);
    const { header, snapshot, workflow, last_event } = played;
    const mismatches = verify ? mismatchesOf(history, last_event.seq === total ? played : undefined) : [];
    if (mismatches.length)
      throw new OwlError('replay_mismatch', `In ${id}, ${describe(mismatches)}.`, {
        details: { task_id: id, differences: mismatches },
      });
    const asked = workflow.steps.get(input.why ?? '');
    if (input.why !== undefined && !asked)
      throw new OwlError(
        'unknown_step',
        `${id} has no step "${input.why}". ${suggest(input.why, workflow.steps.keys())}`,
      );
    return {
      task_id: id,
      title: header.title,
      seq: last_event.seq,
      total,
      status: snapshot.value.task,
      steps: stepStates(workflow, snapshot),
      snapshot,
      events: changes,
      why: asked && {
        step: asked.id,
        status: snapshot.value.steps[asked.id],
        reasons: reasonsFor(id, workflow, snapshot, asked),
      },
      verified: verify,
      exported: path,
    };
  },
});
