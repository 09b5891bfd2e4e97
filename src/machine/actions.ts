import { assign, enqueueActions } from 'xstate';
import { importDone, importSkip } from './import-updates.js';
import { giveUp, reject, reopen, resetSteps, retry, route, stopForBudget, waive } from './repair-updates.js';
import type { Context, Moment, TaskEvent } from './state.js';
import { act, approve, deliberate, enter, judge, skip, skipByCondition, start, submit } from './step-updates.js';
import { abandon, archive, create, noteChildren, observe, promote, revive, unarchive } from './task-updates.js';

const updates = {
  ...{ observe, create, abandon, revive, promote, archive, unarchive, noteChildren },
  ...{ enter, deliberate, start, skip, skipByCondition, submit, judge, approve, act },
  ...{ giveUp, reject, reopen, resetSteps, route, stopForBudget, retry, waive },
  ...{ importDone, importSkip },
};

type Updates = typeof updates;

/** An action as the compiled definition names it. */
export type ActionCall =
  | {
      [Name in keyof Updates]: Parameters<Updates[Name]> extends [unknown, infer Params]
        ? { type: Name; params: Params }
        : { type: Name };
    }[keyof Updates]
  | { type: 'leadChildren' };

const assignments = Object.entries(updates).map(
  ([name, update]) =>
    [
      name,
      assign<Context, TaskEvent, unknown, TaskEvent, never>(update as (moment: Moment, params: unknown) => Context),
    ] as const,
);

/** Children follow their parent into abandonment, and into and out of the archive. Each takes only what is news to it. */
const leadChildren = enqueueActions<Context, TaskEvent, unknown>(
  ({ context, event: { type, at, by, via }, enqueue, self }) => {
    const events: TaskEvent[] = [
      ...(type === 'task.abandoned'
        ? [{ type, at, by, via, reason: context.abandoned?.reason, with_parent: true }]
        : []),
      context.archived_at
        ? { type: 'task.archived', at, by, via, with_parent: true }
        : { type: 'task.unarchived', at, by, via },
    ];
    const { children } = self.getSnapshot() as { children: object };
    for (const child of Object.keys(children)) for (const event of events) enqueue.sendTo(child, event);
  },
);

/** The implementations of the actions that a compiled definition names. */
export const actions = { ...Object.fromEntries(assignments), leadChildren };
