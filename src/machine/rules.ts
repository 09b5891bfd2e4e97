// The guards on commands. Each says why it refuses, so that the machine's "no" and its explanation cannot differ.
import type { ErrorCode, Explanation } from '../errors.js';
import {
  type ArtifactGate,
  assess,
  passesUnchanged,
  pendingGate,
  type StepGates,
  unconfiguredGate,
} from './assessment.js';
import {
  allSettled,
  editedArtifacts,
  type EventOf,
  type Facts,
  isClosed,
  type Moment,
  type Of,
  openChildren,
  recordOf,
  sameWork,
  workFound,
} from './state.js';

/** `<task>` in a fix stands for the task's id, which the machine does not know. */
export interface Refusal extends Explanation {
  code: ErrorCode;
  message: string;
}

type Verdict = Refusal | undefined;
type Now = Moment<Facts>;

const some = (names: string[]) =>
  names.slice(0, 10).join(', ') + (names.length > 10 ? ` and ${names.length - 10} more` : '');
const refuse = (when: unknown, code: ErrorCode, message: string, more?: Explanation): Verdict =>
  when ? { code, message, ...more } : undefined;

const rules = {
  notCreated: ({ context }: Now) => refuse(context.created, 'task_damaged', 'The task exists already.'),

  notClosed: ({ context }: Now) => refuse(isClosed(context), 'task_closed', 'The task is finished and archived.'),

  notAbandoned: ({ context }: Now) => refuse(context.abandoned, 'task_abandoned', 'The task was abandoned.'),

  notArchived: ({ context }: Now) => refuse(context.archived_at, 'task_closed', 'The task is in the archive.'),

  isUnpromoted: ({ context }: Now) =>
    refuse(!context.is_slice || context.promoted, 'task_done', 'The task is done.', { fix: 'owl status <task>' }),

  isArchived: ({ context }: Now) => refuse(!context.archived_at, 'step_not_ready', 'The task is not in the archive.'),

  finished({ context }: Now): Verdict {
    const open = Object.keys(context.steps).filter((id) => !recordOf(context, id).settled);
    return refuse(
      !context.abandoned && !allSettled(context),
      'workflow_incomplete',
      `These steps are unfinished: ${some(open)}.`,
      { fix: 'owl next <task>' },
    );
  },

  movesWithParent: ({ context, event }: Moment<EventOf<'task.archived'>>) =>
    refuse(context.is_child && !event.with_parent, 'task_blocked', 'A child moves to the archive with its parent.', {
      fix: 'Archive the parent.',
    }),

  noOpenChildren({ context }: Now): Verdict {
    const open = openChildren(context);
    return refuse(open.length, 'composite_with_unready_children', `These children are unfinished: ${some(open)}.`);
  },

  requiresMet({ context }: Now, { step, ancestors }: Of & { ancestors: string[] }): Verdict {
    const open = ancestors.filter((id) => !recordOf(context, id).settled).reverse();
    return refuse(open.length, 'step_not_ready', `Step ${step} waits for ${some(open)}.`, {
      fix: 'owl next <task>',
      details: { waiting_for: open },
    });
  },

  notWaiting: ({ event: { waiting_on = [] } }: Now) =>
    refuse(waiting_on.length, 'task_blocked', `The task waits for ${some(waiting_on)}.`, {
      fix: `owl next ${waiting_on[0] ?? ''}`,
      details: { blocked_by: waiting_on },
    }),

  hasCode: ({ event: { lacking } }: Now, { step }: Of) =>
    refuse(
      lacking,
      'code_missing',
      `This checkout lacks code that ${lacking?.task ?? ''} wrote on ${lacking?.host ?? ''}: ${some(lacking?.paths ?? [])}.`,
      {
        fix: `Go on there, or commit and push it there and pull it here. If it is lost, a person runs: owl step start <task> ${step} --force`,
        details: { lacking },
      },
    ),

  /** `sources` has, for each artifact that the step builds on, the earlier steps that create it. */
  noDrift({ context, event }: Now, { sources }: { sources: Record<string, string[]> }): Verdict {
    const drift = (event.drifted ?? []).flatMap((artifact) => {
      const step = sources[artifact]?.find((id) => recordOf(context, id).settled === 'done');
      return step ? [{ artifact, step }] : [];
    });
    const [first] = drift;
    // An abandoned task goes to the archive as it is.
    if (!first || context.abandoned) return undefined;
    return {
      code: 'artifact_drift',
      message: `${some(drift.map(({ artifact }) => artifact))} changed after step ${first.step} was done.`,
      fix: `Undo the edit, or redo the step: owl step reopen <task> ${first.step}. A person can keep the edit: owl step accept <task> ${first.step}`,
      details: { drift },
    };
  },

  artifactsValid({ event }: Now): Verdict {
    const invalid = Object.entries(event.artifacts ?? {}).flatMap(([key, facts]) => (facts.invalid ? [key] : []));
    return refuse(invalid.length, 'artifact_invalid', `${some(invalid)} is not valid.`);
  },

  inScope: ({ event: { outside = [] } }: Now, { step }: Of) =>
    refuse(outside.length, 'scope_violation', `Step ${step} may not change ${some(outside)}.`, {
      fix: `Undo those changes. If they are not this step's, a person runs: owl step waive <task> ${step} --reason <why>`,
      details: { paths: outside.slice(0, 200), total: outside.length },
    }),

  notStrayed: ({ context, event }: Now, { step }: Of) =>
    refuse(
      event.strayed?.includes(step) && recordOf(context, step).begun,
      'scope_violation',
      `Step ${step} changed files outside its scope.`,
      { fix: `Undo the changes that this lists: owl verify <task> ${step}` },
    ),

  checksConfigured({ context, event }: Now, params: StepGates): Verdict {
    const gate = params.gates[unconfiguredGate(params, context, event) ?? -1];
    const check = gate?.kind === 'command' ? (gate.check ?? '') : '';
    return refuse(
      check,
      'check_not_configured',
      `Step ${params.step} must pass the check "${check}", and the config has no such check.`,
      {
        fix: `Name its command, as in: owl config set settings.checks.${check} '["make","${check}"]'. Or a person runs: owl step waive <task> ${params.step} --reason <why>`,
        details: { check },
      },
    );
  },

  /** Tells the operation which command to run next. */
  commandsRan({ context, event }: Now, params: StepGates): Verdict {
    const { unrun } = assess(params, context, event);
    return refuse(unrun !== undefined, 'gate_failed', `A gate of step ${params.step} has not been run.`, {
      details: { unrun },
    });
  },

  /** A later step cannot rewrite the artifact that it asks about, so its gates are heard here too. */
  rewritten({ context, event }: Now, params: StepGates & { later: ArtifactGate[] }): Verdict {
    const stale =
      assess(params, context, event).stale ??
      params.later.find((gate) => passesUnchanged(params.step, gate, context, event))?.artifact;
    return refuse(
      stale,
      'gate_failed',
      `${stale ?? ''} was written before step ${params.step} was reset, so it says nothing of the present work.`,
      {
        fix: `Do the step again, bring ${stale ?? ''} up to date, then run: owl step complete <task> ${params.step}`,
        details: { stale },
      },
    );
  },

  /** Holds a decision or an action to the work that was handed in. */
  workUnchanged({ context, event }: Now, { step, code }: Of & { code: boolean }): Verdict {
    const { work } = recordOf(context, step);
    const edited = editedArtifacts(work, workFound(event));
    const fix = `Hand it in again: owl step complete <task> ${step}`;
    return (
      refuse(edited.length, 'artifact_drift', `${some(edited)} changed after step ${step} was handed in.`, {
        fix,
        details: { artifacts: edited },
      }) ??
      refuse(
        !sameWork(work, workFound(event), code),
        'evidence_stale',
        `The code changed after step ${step} was handed in.`,
        { fix },
      )
    );
  },

  isPendingGate({ context, event }: Moment<EventOf<'step.judged' | 'step.approved'>>, params: StepGates): Verdict {
    const pending = pendingGate(params, context);
    return refuse(
      event.gate !== pending,
      'step_not_ready',
      `Step ${params.step} waits at gate ${String(pending)}, not ${event.gate}.`,
    );
  },

  hasWaivable: ({ event }: Moment<EventOf<'step.waived'>>, { step }: Of) =>
    refuse(event.gate === undefined, 'step_not_ready', `Step ${step} has no failed or unconfigured gate to waive.`, {
      fix: `owl step complete <task> ${step}`,
    }),
};

type Rules = typeof rules;

/** A rule as the compiled definition names it. */
export type RuleCall = {
  [Name in keyof Rules]: Parameters<Rules[Name]> extends [unknown, infer Params]
    ? { type: Name; params: Params }
    : { type: Name };
}[keyof Rules];

export function firstRefusal(
  moment: Moment<{ type: string }>,
  calls: readonly RuleCall[],
): (Refusal & { guard: keyof Rules }) | undefined {
  for (const call of calls) {
    const untyped = rules as unknown as Record<keyof Rules, (moment: unknown, params: unknown) => Verdict>;
    const refusal = untyped[call.type](moment, 'params' in call ? call.params : undefined);
    if (refusal) return { ...refusal, guard: call.type };
  }
  return undefined;
}
