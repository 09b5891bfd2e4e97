import { draw } from '../../machine/diagram/draw.js';
import { replay, type Replayed } from '../../machine/replay.js';
import { recordOf, type Snapshot } from '../../machine/state.js';
import type { LoggedEvent } from '../../store/record.js';
import taskDiagram from '../diagrams/task-diagram.js';
import { resolveId } from '../engine/current.js';
import { task } from '../fields.js';
import { historyOf } from '../history/history.js';
import { operation } from '../operation.js';
import { titledSteps } from './exhibits.js';

function entryOf({ event, ignored, snapshot }: Replayed<LoggedEvent>, before: Snapshot | undefined) {
  const step = 'step' in event ? event.step : undefined;
  const { context, value } = snapshot;
  const failed = context.spent.attempts > (before?.context.spent.attempts ?? 0);
  const reason = 'reason' in event ? event.reason : undefined;
  return {
    type: event.type,
    at: event.at,
    by: event.by,
    via: event.via,
    step,
    failed,
    remark: ignored ?? reason ?? (failed && step ? recordOf(context, step).failure?.message : undefined),
    /** The finished step to which the event sent the task back. */
    back_to: Object.keys(value.steps).find((id) => before?.value.steps[id] === 'done' && value.steps[id] === 'ready'),
  };
}

export default operation({
  summary: "List a task's events with what each led to, and draw the task as it is or as it was after one of them.",
  access: 'reads',
  input: { task, at: { type: 'integer', min: 1, about: "An event's number. The default is the present." } },
  async run(session, input) {
    const { id, workflows, events, stored } = await historyOf(session, await resolveId(session, input.task));
    const moments = [...replay(workflows, events)];
    const entries = moments.map((moment, at) => entryOf(moment, moments[at - 1]?.snapshot));
    const then = input.at === undefined ? undefined : moments[input.at - 1];
    if (!then) {
      const { diagram } = await taskDiagram.run(session, { task: id, format: 'svg' });
      return { events: entries, diagram, steps: undefined };
    }
    const { workflow, snapshot } = then;
    const children = Object.entries(snapshot.context.children ?? {}).map(([child, status]) => ({ id: child, status }));
    const drawn = { id, title: stored?.title ?? id, snapshot, children, limit: 12 };
    return {
      events: entries,
      diagram: await draw(workflow, { format: 'svg', task: drawn }),
      steps: titledSteps(workflow, snapshot),
    };
  },
});
