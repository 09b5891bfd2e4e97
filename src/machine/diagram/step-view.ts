// The author's view: one box a step.
import { describeCondition, describeGate, type Gate, gateClasses } from '../../workflow/gate.js';
import { type Step, UNLIMITED, type Workflow } from '../../workflow/workflow.js';
import { recordOf, type Snapshot, type StepRecord } from '../state.js';
import { type Chart, type ChartRegion, paramsOf } from './chart.js';
import { childrenBox, type Family } from './children.js';
import type { Arrow, Box, Note, Region } from './diagram.js';
import { plain } from './label.js';

function gateNote(gate: Gate, position: number, { evidence, failure }: StepRecord): Note {
  const kind = gateClasses[gate.kind];
  const result = evidence?.[String(position)]?.result ?? (failure?.gate === position && 'failed');
  return { kind, lead: result ? `${kind}, ${result}` : kind, text: plain(describeGate(gate)) };
}

function stepBox(region: ChartRegion, workflow: Workflow, snapshot: Snapshot | undefined): Box {
  const { id, description = id } = region;
  // Who does a step, and which action ends it, are no concern of the machine's.
  const { session_type, action } = workflow.steps.get(id) as Step;
  const record = snapshot ? recordOf(snapshot.context, id) : {};
  const when = paramsOf(region, 'conditionFalse')?.when;
  const optional = region.edges.some(({ event }) => event === 'step.skipped');
  const { gates = [], max_attempts = 0, no_progress = 0 } = paramsOf(region, 'submit') ?? {};
  const goto = paramsOf(region, 'route')?.goto ?? id;

  const notes = gates.map((gate, position) => gateNote(gate, position, record));
  if (when) notes.unshift({ kind: 'condition', lead: 'only if', text: plain(describeCondition(when)) });
  if (action) notes.push({ kind: 'action', lead: 'action', text: action });
  // Any step can be given up and tried again. Its limits are news where the author set them or a gate spends them.
  const hasOwnLimits = workflow.definition.steps.some((step) => step.id === id && step.on_fail);
  if (hasOwnLimits || record.attempts || gates.some(({ kind }) => kind !== 'approve')) {
    const most = `${max_attempts} failure${max_attempts === 1 ? '' : 's'}`;
    const alike = no_progress < max_attempts ? `, or ${no_progress} alike` : '';
    const limit = max_attempts === UNLIMITED ? `${no_progress} failures alike` : most + alike;
    const spent = record.attempts ? `; ${record.attempts} so far` : '';
    const text = `stops at ${limit}${spent}`;
    notes.push({ kind: 'repair', lead: goto === id ? 'retry' : `back to ${goto}`, text });
  }
  return {
    id,
    name: id,
    title: description === id ? undefined : plain(description),
    tags: optional ? [session_type, 'optional'] : [session_type],
    notes,
    status: snapshot?.value.steps[id],
    dashed: optional || when !== undefined,
  };
}

/** The ancestors that no other ancestor implies. */
function nearest(id: string, ancestry: Map<string, string[]>): string[] {
  const ancestors = ancestry.get(id) ?? [];
  const implied = new Set<string>();
  for (const ancestor of ancestors)
    if (!implied.has(ancestor)) for (const further of ancestry.get(ancestor) ?? []) implied.add(further);
  return ancestors.filter((ancestor) => !implied.has(ancestor));
}

export function stepView({ steps }: Chart, workflow: Workflow, live?: Family & { snapshot: Snapshot }): Region {
  const ancestry = new Map(steps.map((step) => [step.id, paramsOf(step, 'unblocked')?.ancestors ?? []]));
  const boxes = steps.map((step) => stepBox(step, workflow, live?.snapshot));
  if (workflow.kind === 'composite_task') {
    const children = childrenBox(workflow.definition.allowed_children, live);
    const held = steps.filter((step) => paramsOf(step, 'unblocked')?.children);
    const [first = [], ...others] = held.map(({ id }) => ancestry.get(id) ?? []);
    // Children start once a step that waits for them has all else that it requires.
    ancestry.set(
      children.id,
      first.filter((id) => others.every((ancestors) => ancestors.includes(id))),
    );
    for (const { id } of held) ancestry.set(id, [...(ancestry.get(id) ?? []), children.id]);
    boxes.splice(held[0] ? steps.indexOf(held[0]) : steps.length, 0, children);
  }
  const onward = boxes.flatMap(({ id }) => nearest(id, ancestry).map((from): Arrow => ({ from, to: id, label: [] })));
  const repairs = steps.flatMap((step): Arrow[] => {
    const goto = paramsOf(step, 'route')?.goto ?? step.id;
    return goto === step.id ? [] : [{ from: step.id, to: goto, repair: true, label: ['on failure'] }];
  });
  return { boxes, arrows: [...onward, ...repairs] };
}
