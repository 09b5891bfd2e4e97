import type { ConditionDefinition, GateDefinition, StepDefinition } from '../generated/workflow.js';

export interface CommandGate {
  kind: 'command';
  check?: string;
  run?: string[];
  expect: 'pass' | 'fail';
  timeout: number;
  /** Set where the gate repeats earlier steps' gates before a commit: it runs only if the code changed since. */
  repeats?: { step: string; gate: number }[];
}

export type Gate =
  | CommandGate
  | { kind: 'artifact'; artifact: string; field: string; in: string[] }
  | { kind: 'judge'; criteria: string }
  | { kind: 'approve'; question: string };

export const gateClasses = {
  command: 'mechanical',
  artifact: 'mechanical',
  judge: 'judgment',
  approve: 'human',
} as const;

/**
 * A step's gates in the order of running: nobody is asked to judge or approve what a program would refuse. All its
 * criteria go to one judge and all its questions to one approval, so that a repeated answer cannot pass a second gate.
 */
export function gatesOf({ gates = [] }: StepDefinition): Gate[] {
  const joined = (key: 'judge' | 'approve') => gates.flatMap((gate) => gate[key] ?? []).join('\n');
  const [criteria, question] = [joined('judge'), joined('approve')];
  return [
    ...gates.filter(({ judge, approve }) => !judge && !approve).map(mechanicalGate),
    ...(criteria ? [{ kind: 'judge', criteria } as const] : []),
    ...(question ? [{ kind: 'approve', question } as const] : []),
  ];
}

function mechanicalGate(gate: GateDefinition): Gate {
  if (gate.artifact)
    return { kind: 'artifact', artifact: gate.artifact, field: gate.field ?? '', in: (gate.in ?? []).map(String) };
  const command = gate.check ? { check: gate.check } : { run: gate.run?.map(String) };
  return { kind: 'command', ...command, expect: gate.expect ?? 'pass', timeout: gate.timeout ?? 900 };
}

/** One gate for each distinct command that passed before a commit step, unless that step runs it anyway. */
export function recheckGates(
  step: { ancestors: string[]; gates: Gate[] },
  steps: Map<string, { gates: Gate[] }>,
): CommandGate[] {
  const identity = (gate: Gate) =>
    gate.kind === 'command' && gate.expect === 'pass' ? JSON.stringify(gate.check ?? gate.run) : undefined;
  const own = new Set(step.gates.map(identity));
  const found = new Map<string, CommandGate>();
  for (const id of step.ancestors.toReversed()) {
    steps.get(id)?.gates.forEach((gate, position) => {
      const key = identity(gate);
      if (!key || own.has(key) || gate.kind !== 'command') return;
      const earlier = found.get(key);
      const repeats = [...(earlier?.repeats ?? []), { step: id, gate: position }];
      found.set(key, { ...gate, timeout: Math.max(gate.timeout, earlier?.timeout ?? 0), repeats });
    });
  }
  return [...found.values()];
}

export function describeGate(gate: Gate): string {
  switch (gate.kind) {
    case 'command': {
      const command = gate.check ? `check ${gate.check}` : `run ${showArgv(gate.run ?? [])}`;
      return (
        command + (gate.expect === 'fail' ? ', which must fail' : '') + (gate.repeats ? ', if the code changed' : '')
      );
    }
    case 'artifact':
      return `${gate.artifact}.${gate.field} is ${gate.in.join(' or ')}`;
    case 'judge':
      return gate.criteria;
    case 'approve':
      return gate.question;
  }
}

export function describeCondition({
  input,
  artifact = '',
  field,
  in: values = [],
  matches,
  not_matches,
}: ConditionDefinition): string {
  const pattern = (matches ?? not_matches)?.replaceAll('\n', '\\n').replaceAll('\t', '\\t');
  if (pattern !== undefined) return `${artifact} ${matches ? 'matches' : 'does not match'} /${pattern}/`;
  return `${input ? `input ${input}` : `${artifact}.${field ?? ''}`} is ${values.join(' or ')}`;
}

/** A gate as every result shows it. */
export function summariseGate(gate: Gate) {
  return { class: gateClasses[gate.kind], gate: describeGate(gate) };
}

/** An argv as a POSIX shell would need it typed. */
export function showArgv(argv: readonly string[]): string {
  return argv.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}
