import type { Step, Workflow } from '../../workflow/workflow.js';
import { recordOf, type Snapshot } from '../state.js';
import { questionsOf } from './choices.js';
import { usesOf } from './uses.js';

const HANDED_IN = ['judging', 'awaiting_approval', 'done'];

/**
 * Names a state by what can still make a difference: counters are left out, and so is each input and artifact once no
 * step can ask about it again. Otherwise every optional step would double the number of states.
 */
export function stateKeyOf(workflow: Workflow): (snapshot: Snapshot) => string {
  const steps = [...workflow.steps.values()];
  const reach = (id: string) => [id, ...(workflow.steps.get(id)?.descendants ?? [])];
  /** The steps that, while unsettled, may yet lead to one of `readers` being decided on a fact as it is now. */
  const keepers = (readers: Step[], writers: string[]) => {
    const leadsBack = ({ goto, id }: Step) =>
      goto !== id &&
      readers.some((reader) => reach(goto).includes(reader.id)) &&
      !writers.some((writer) => reach(goto).includes(writer));
    return [...readers, ...steps.filter(leadsBack)].map(({ id }) => id);
  };
  const inputs = Object.keys(workflow.definition.inputs ?? {}).map((name) => ({
    name,
    keptBy: keepers(
      steps.filter(({ when }) => when?.input === name),
      [],
    ),
  }));
  const artifacts = [...workflow.artifacts.values()].map(({ key, creators }) => {
    const asks = (step: Step) =>
      [...questionsOf(step), ...usesOf(workflow, step)].some(({ artifact }) => artifact === key);
    return {
      key,
      creators,
      keptBy: keepers(
        steps.filter((step) => asks(step) && (creators.length > 1 || !step.creates.includes(key))),
        creators,
      ),
    };
  });

  return ({ value, context }) => {
    const isKept = ({ keptBy }: { keptBy: string[] }) => keptBy.some((id) => !recordOf(context, id).settled);
    const statuses = steps.map(({ id }) => {
      const { settled, evidence, doubt } = recordOf(context, id);
      const status = value.steps[id];
      if (settled) return '';
      if (status === 'pending') return '.';
      return status === 'judging' || status === 'awaiting_approval'
        ? `${status}${Object.keys(evidence ?? {}).length}${doubt ? '?' : ''}`
        : status === 'running'
          ? 'ready'
          : status;
    });
    const facts = artifacts.filter(isKept).map(({ key, creators }) => {
      const { hash, fields, matches } = context.artifacts[key] ?? {};
      return creators.some((id) => HANDED_IN.includes(value.steps[id] ?? '')) && [Boolean(hash), fields, matches];
    });
    return JSON.stringify([
      statuses.join(),
      inputs.filter(isKept).map(({ name }) => context.inputs[name]),
      facts,
      context.children !== undefined,
    ]);
  };
}
