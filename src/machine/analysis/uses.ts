import { publishedArtifact } from '../../workflow/check-paths.js';
import type { Step, Workflow } from '../../workflow/workflow.js';
import type { Path } from '../../workflow/problem.js';
import { type Context, recordOf } from '../state.js';

/** A place where a step cannot do without an artifact. */
export interface Use {
  artifact: string;
  how: string;
  path: Path;
}

export function usesOf({ definition }: Workflow, step: Step): Use[] {
  const position = definition.steps.findIndex(({ id }) => id === step.id);
  const gated = (definition.steps[position]?.gates ?? []).flatMap(({ artifact }, at) =>
    artifact ? [{ artifact, how: 'has a gate on', path: ['steps', position, 'gates', at] }] : [],
  );
  const published = (step.action === 'publish' ? (definition.publishes ?? []) : []).flatMap(({ from, optional }, at) =>
    optional
      ? []
      : [{ artifact: publishedArtifact(definition, from) ?? '', how: 'publishes', path: ['publishes', at] }],
  );
  return [...gated, ...published];
}

/** Whether a step that is done has handed the artifact in. */
export function isHandedIn(workflow: Workflow, context: Context, key: string): boolean {
  const creators = workflow.artifacts.get(key)?.creators ?? [];
  return Boolean(context.artifacts[key]?.hash) && creators.some((id) => recordOf(context, id).settled === 'done');
}
