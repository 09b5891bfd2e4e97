// Ruby Owl looked for a file or a status at the moment that it needed one. Here, the graph has to promise it.
import type { WorkflowDefinition } from '../../generated/workflow.js';
import { publishedArtifact } from '../../workflow/check-paths.js';
import { ancestry } from '../../workflow/graph.js';
import type { Remark } from './conversion.js';
import { dig, type Loose, textOf } from './values.js';

export interface DraftStep extends Loose {
  id: string;
  requires: string[];
  creates: string[];
}

export interface Draft {
  artifacts: Record<string, Loose>;
  steps: DraftStep[];
}

const sourceOf = (draft: Draft, rule: Loose) =>
  publishedArtifact(draft as unknown as WorkflowDefinition, textOf(rule.from) ?? '') ?? '';

const creatorsOf = ({ steps }: Draft, key: string | undefined) =>
  steps.filter(({ creates }) => creates.includes(key ?? ''));

/** The rules that copy an artifact which some step writes. One whose artifact may be missing becomes optional. */
export function publishRules(rules: Loose[], draft: Draft, remark: Remark): Loose[] {
  return rules.flatMap((rule) => {
    const key = sourceOf(draft, rule);
    const creators = creatorsOf(draft, key);
    if (creators.length === 0) {
      remark(`No step writes ${textOf(rule.from) ?? 'its source'}, so the rule that published it was dropped.`);
      return [];
    }
    const isCertain = !draft.artifacts[key]?.optional && creators.some(({ optional, when }) => !optional && !when);
    if (isCertain || rule.optional === true) return [rule];
    remark(`${key} may be missing, so the rule that publishes it is now optional.`);
    return [{ ...rule, optional: true }];
  });
}

/** Makes each step wait for what it reads, and the archive step for all that does not come after it. */
export function orderSteps(draft: Draft, publishes: Loose[]): void {
  const { steps } = draft;
  let ancestors = ancestry(steps);
  const follows = (step: DraftStep, other: DraftStep) => step === other || ancestors.get(step.id)?.includes(other.id);
  const waitFor = (step: DraftStep, others: DraftStep[]) => {
    for (const other of others.toReversed()) {
      if (follows(step, other) || follows(other, step)) continue;
      step.requires.push(other.id);
      ancestors = ancestry(steps);
    }
  };
  for (const step of steps) {
    waitFor(step, creatorsOf(draft, textOf(dig(step, 'when', 'artifact'))));
    if (step.action === 'publish')
      for (const rule of publishes) waitFor(step, creatorsOf(draft, sourceOf(draft, rule)));
  }
  for (const step of steps) if (step.action === 'archive') waitFor(step, steps);
}
