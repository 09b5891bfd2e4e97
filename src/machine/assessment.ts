import type { CommandRun } from '../generated/event.js';
import type { Evidence, Failure } from '../generated/task.js';
import { type CommandGate, type Gate, showArgv } from '../workflow/gate.js';
import { type Context, type Facts, recordOf, sameWork, workFound } from './state.js';

export type ArtifactGate = Extract<Gate, { kind: 'artifact' }>;

export interface StepGates {
  step: string;
  gates: Gate[];
}

/** How far a submission gets through a step's mechanical gates. At most one of the optional keys is set. */
export interface Assessment {
  evidence: Record<string, Evidence>;
  failed?: { failure: Failure; signature: string };
  /** The position of a command gate whose result the event lacks. */
  unrun?: number;
  /** An artifact that would pass its gate, but was written before the step was reset. */
  stale?: string;
}

export function assess({ step, gates }: StepGates, context: Context, event: Facts): Assessment {
  const evidence: Record<string, Evidence> = {};
  for (const [position, gate] of gates.entries()) {
    if (gate.kind === 'judge' || gate.kind === 'approve') break;
    const at = event.at ?? '';
    const excuse = excusal(step, gate, position, context, event);
    if (excuse) {
      evidence[position] = excuse;
    } else if (gate.kind === 'command') {
      const run = event.commands?.[position];
      if (!run) return { evidence, unrun: position };
      const { argv, exit_code, ms, log, signature } = run;
      const message = commandFault(gate, run);
      if (message)
        return { evidence, failed: { failure: { step, kind: 'command', gate: position, message, log }, signature } };
      evidence[position] = { result: 'passed', at, tree: workFound(event).tree?.hash, argv, exit_code, ms };
    } else {
      const own = event.artifacts?.[gate.artifact];
      // Only `verify` gets this far with an artifact that is unwritten or invalid, and it reports that as such.
      if (own?.invalid) continue;
      const facts = own ?? context.artifacts[gate.artifact];
      const value = facts?.fields?.[gate.field];
      if (value === undefined || !gate.in.includes(value)) {
        const message = `"${gate.field}" in ${gate.artifact} is ${value ?? 'missing'}, and must be ${gate.in.join(' or ')}.`;
        return {
          evidence,
          failed: { failure: { step, kind: 'artifact', gate: position, message }, signature: String(facts?.hash) },
        };
      }
      if (passesUnchanged(step, gate, context, event)) return { evidence, stale: gate.artifact };
      evidence[position] = { result: 'passed', at };
    }
  }
  return { evidence };
}

/** Whether the step hands in, just as it was before a reset, an artifact that would pass the gate. */
export function passesUnchanged(step: string, gate: ArtifactGate, context: Context, event: Facts): boolean {
  const own = event.artifacts?.[gate.artifact];
  const value = own?.fields?.[gate.field];
  return value !== undefined && gate.in.includes(value) && recordOf(context, step).stale?.[gate.artifact] === own?.hash;
}

/** Evidence that stands in for running a gate now. */
function excusal(step: string, gate: Gate, position: number, context: Context, event: Facts): Evidence | undefined {
  const record = recordOf(context, step);
  const work = workFound(event);
  const at = event.at ?? '';
  const waiver = record.waivers?.[position];
  if (waiver && sameWork(waiver.work, work))
    return { result: 'waived', at, by: waiver.by, reason: waiver.reason, tree: work.tree?.hash };
  const earlier = record.evidence?.[position];
  if (earlier?.result === 'waived' && sameWork(record.work, work)) return earlier;
  if (gate.kind !== 'command') return undefined;
  // Later steps have made a finished red step's test pass, as they were meant to.
  if (gate.expect === 'fail' && record.settled === 'done') return earlier;
  if (!gate.repeats) return undefined;
  const found = gate.repeats.flatMap((source) => recordOf(context, source.step).evidence?.[source.gate] ?? []);
  if (gate.repeats.every((source) => recordOf(context, source.step).settled === 'skipped'))
    return { result: 'passed', at, reason: 'Its steps were skipped.' };
  // A step that was done before it had this gate has no evidence for it, so the command runs now.
  return found.find(({ tree }) => tree === work.tree?.hash);
}

/** Why a run does not satisfy its gate. Only a program that ran to its own end can pass, whatever is expected. */
export function commandFault(gate: CommandGate, { argv, ending, exit_code }: CommandRun): string | undefined {
  const command = `\`${showArgv(argv)}\``;
  if (ending === 'not_started') return `${command} could not be started.`;
  if (ending === 'timed_out') return `${command} was stopped after ${gate.timeout} s.`;
  if (ending === 'killed') return `${command} was killed by a signal.`;
  if (gate.expect === 'pass') return exit_code === 0 ? undefined : `${command} exited with ${String(exit_code)}.`;
  if (exit_code === 0) return `${command} passed, and was expected to fail.`;
  // Shells and script runners use these two codes for a program that they could not find or execute.
  return exit_code === 126 || exit_code === 127
    ? `${command} exited with ${exit_code}: a program could not be started.`
    : undefined;
}

/** The position of the first gate that has no evidence. */
export function pendingGate({ step, gates }: StepGates, context: Context): number | undefined {
  const { evidence } = recordOf(context, step);
  const position = gates.findIndex((_, at) => !evidence?.[at]);
  return position < 0 ? undefined : position;
}

/** The first gate that needs a check which the config lacks. */
export function unconfiguredGate({ step, gates }: StepGates, context: Context, event: Facts): number | undefined {
  const position = gates.findIndex(
    (gate, at) =>
      gate.kind === 'command' &&
      event.unconfigured?.includes(gate.check ?? '') &&
      !excusal(step, gate, at, context, event),
  );
  return position < 0 ? undefined : position;
}

/** What a waiver would be for: whatever stands first in the way of the step's completion. */
export function waivable(params: StepGates, context: Context, event: Facts): number | 'scope' | undefined {
  return event.outside?.length
    ? 'scope'
    : (unconfiguredGate(params, context, event) ?? recordOf(context, params.step).failure?.gate);
}
