// What a step's guards and actions need to know of the other steps.
import { type Step, type Workflow, worksOnCode } from '../workflow/workflow.js';
import type { ArtifactGate } from './assessment.js';
import type { Reset } from './repair-updates.js';

export function resetOf(steps: string[], workflow: Workflow): Reset {
  const all = steps.map((id) => workflow.steps.get(id)).filter((step) => step !== undefined);
  const scoped = all.filter(({ scope }) => scope);
  const coders = new Set((scoped.length ? all : []).filter(worksOnCode).map(({ id }) => id));
  const heirs = scoped.filter(({ ancestors }) => !ancestors.some((id) => coders.has(id)));
  return { steps, unarchives: all.some(({ action }) => action === 'archive'), heirs: heirs.map(({ id }) => id) };
}

/** The gates with which later steps ask about this step's artifacts. */
export function laterGates({ creates, descendants }: Step, workflow: Workflow): ArtifactGate[] {
  return (creates.length ? descendants : []).flatMap((id) => {
    const later = workflow.steps.get(id);
    return (later?.gates ?? [])
      .filter((gate) => gate.kind === 'artifact')
      .filter(({ artifact }) => creates.includes(artifact) && !later?.creates.includes(artifact));
  });
}

/** For each artifact that a step builds on and does not write itself, the earlier steps that create it. */
export function sourcesOf(step: Step, workflow: Workflow): Record<string, string[]> {
  const sources: Record<string, string[]> = {};
  for (const id of step.ancestors) {
    for (const key of workflow.steps.get(id)?.creates ?? [])
      if (!step.creates.includes(key)) (sources[key] ??= []).push(id);
  }
  return sources;
}

/** For each artifact of a step, all the steps that create it. */
export function outputsOf({ creates }: Step, workflow: Workflow): Record<string, string[]> {
  return Object.fromEntries(creates.map((key) => [key, workflow.artifacts.get(key)?.creators ?? []]));
}
