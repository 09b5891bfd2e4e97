import type { WorkflowDefinition } from '../generated/workflow.js';
import type { Finding } from './problem.js';

type Branch = Record<string | number, unknown>;

/**
 * What is left of a definition without the values that have the wrong type, so that the later checks can report their
 * problems in the same run. Undefined if not even its steps can be told apart.
 */
export function salvage(value: unknown, findings: Finding[]): WorkflowDefinition | undefined {
  for (const { path } of findings.filter(({ code }) => code === 'invalid_type' || code === 'missing_key')) {
    // Taking an item out of a list would move the lines of the others, so the list goes. A step only lacks a key.
    const end = path.findLastIndex((part) => typeof part === 'string');
    const parent = path.slice(0, end).reduce<unknown>((branch, part) => (branch as Branch | undefined)?.[part], value);
    if (end >= 0 && !(path[0] === 'steps' && path.length === 2) && parent)
      Reflect.deleteProperty(parent, path[end] ?? '');
  }
  const { steps } = value as { steps?: unknown };
  const isWhole = Array.isArray(steps) && steps.every((step: Branch | null) => typeof step?.id === 'string');
  return isWhole ? (value as WorkflowDefinition) : undefined;
}
