// The full statechart: one region for the task and one for each step.
import type { Snapshot, StepStatus, TaskStatus } from '../state.js';
import type { Chart, ChartEdge, ChartRegion } from './chart.js';
import type { Arrow, Box, Note, Region } from './diagram.js';
import { plain } from './label.js';

/** Every event has the guard `allows`, so naming it would say nothing. */
const trigger = ({ event, guard }: ChartEdge) => event ?? `[${guard?.type ?? 'else'}]`;

function regionOf(name: string, { states, initial, edges }: ChartRegion, current?: StepStatus | TaskStatus): Region {
  const staying = (state: string) =>
    edges
      .filter(({ from, to }) => from === state && !to)
      .map((edge): Note => ({ kind: 'event', lead: trigger(edge), text: '' }));
  // The compiler declares `deciding` last, but work passes through it straight after `running`.
  const place = (state: string) => (state === 'deciding' ? states.indexOf('running') + 0.5 : states.indexOf(state));
  const boxes = states
    .toSorted((a, b) => place(a) - place(b))
    .map((state): Box => ({
      id: state,
      name: state,
      isState: true,
      tags: state === initial ? ['initial'] : [],
      notes: staying(state),
      status: state === current ? current : undefined,
      dashed: state === 'deciding',
    }));
  const everywhere = staying('');
  if (everywhere.length) boxes.push({ id: 'any', name: 'in any state', tags: [], notes: everywhere, dashed: true });

  const arrows: Arrow[] = [];
  for (const edge of edges) {
    const twin = arrows.find(({ from, to }) => from === edge.from && to === edge.to);
    if (twin) twin.label.push(trigger(edge));
    else if (edge.to) arrows.push({ from: edge.from, to: edge.to, label: [trigger(edge)] });
  }
  return { name, boxes, arrows };
}

export function stateView({ task, steps }: Chart, snapshot?: Snapshot): Region[] {
  return [
    regionOf('task', task, snapshot?.value.task),
    ...steps.map((step) => {
      const { id, description = id } = step;
      const name = description === id ? `step ${id}` : `step ${id}: ${plain(description)}`;
      return regionOf(name, step, snapshot?.value.steps[id]);
    }),
  ];
}
