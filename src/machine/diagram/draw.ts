import type { Workflow } from '../../workflow/workflow.js';
import { compileWorkflow } from '../compile.js';
import type { Snapshot } from '../state.js';
import { chartOf } from './chart.js';
import type { Family } from './children.js';
import type { Diagram } from './diagram.js';
import { toDot } from './dot.js';
import { plain } from './label.js';
import { toMermaid } from './mermaid.js';
import { stateView } from './state-view.js';
import { stepView } from './step-view.js';
import { toText } from './text.js';

export const formats = ['text', 'mermaid', 'dot', 'svg', 'xstate'] as const;

export interface Drawing {
  format: (typeof formats)[number];
  states?: boolean;
  task?: Family & { id: string; title: string; snapshot: Snapshot };
}

export function diagramOf(workflow: Workflow, { states, task }: Omit<Drawing, 'format'>): Diagram {
  const { id, title = id, budget } = workflow.definition;
  const chart = chartOf(compileWorkflow(workflow));
  const facts = [
    task?.id,
    `workflow ${id}`,
    task?.snapshot.value.task,
    task?.snapshot.context.archived_at && 'archived',
    budget?.attempts && `failure budget ${budget.attempts}`,
    budget?.minutes && `time budget ${budget.minutes} min`,
  ];
  return {
    title: plain(task?.title ?? title) || id,
    subtitle: facts.filter(Boolean).join(' · '),
    regions: states ? stateView(chart, task?.snapshot) : [stepView(chart, workflow, task)],
  };
}

export async function draw(workflow: Workflow, { format, ...view }: Drawing): Promise<string> {
  if (format === 'xstate') return `${JSON.stringify(compileWorkflow(workflow))}\n`;
  const diagram = diagramOf(workflow, view);
  // Only SVG needs the layout library.
  if (format === 'svg') return (await import('./svg/svg.js')).toSvg(diagram);
  return { text: toText, mermaid: toMermaid, dot: toDot }[format](diagram);
}
