import { type Step, vouchesForCode, type Workflow } from '../workflow/workflow.js';
import type { ActionCall } from './actions.js';
import { restingStates } from './compile-states.js';
import { type Frame, only, type StateDefinition, type Transition } from './definition.js';
import { laterGates, outputsOf, resetOf, sourcesOf } from './relations.js';
import type { RuleCall } from './rules.js';
import type { StepStatus } from './state.js';

/**
 * One step's region. Every result lands in the passing state `deciding`, whose transitions are the only way to
 * `done`: so no command can finish a step that has a gate without evidence. Only an import brings steps that are done.
 */
export function compileStep(definition: Step, workflow: Workflow, frame: Frame): StateDefinition {
  const { id: step, gates, ancestors, descendants, action, goto, when } = definition;
  const budget = workflow.definition.budget ?? {};
  const of = { step };
  const gated = { step, gates };
  const limits = { step, max_attempts: definition.max_attempts, no_progress: definition.no_progress, budget };
  const onward = resetOf([step, ...descendants], workflow);
  const following = resetOf(descendants, workflow);
  const repaired =
    goto === step ? following : resetOf([goto, ...(workflow.steps.get(goto)?.descendants ?? [])], workflow);
  const route: ActionCall = { type: 'route', params: { step, goto, later: repaired } };
  const later = laterGates(definition, workflow);
  const resting = restingStates(definition, workflow);

  const live: RuleCall[] = [{ type: 'notClosed' }, { type: 'notAbandoned' }];
  const inTurn: RuleCall[] = [...live, { type: 'requiresMet', params: { step, ancestors } }, { type: 'notWaiting' }];
  const noDrift: RuleCall = { type: 'noDrift', params: { sources: sourcesOf(definition, workflow) } };
  const sound: RuleCall[] = [
    ...inTurn,
    ...only<RuleCall>(action === 'archive' && workflow.kind === 'composite_task', { type: 'noOpenChildren' }),
    noDrift,
  ];
  const hasCode: RuleCall = { type: 'hasCode', params: of };
  const workable: RuleCall[] = [...inTurn, hasCode];
  const startable: RuleCall[] = [...sound, hasCode];
  const checked: RuleCall[] = [
    ...startable,
    { type: 'artifactsValid' },
    { type: 'inScope', params: of },
    ...only<RuleCall>(
      gates.length + later.length,
      { type: 'checksConfigured', params: gated },
      { type: 'rewritten', params: { ...gated, later } },
      { type: 'commandsRan', params: gated },
    ),
  ];
  const unchanged: RuleCall[] = [
    ...(vouchesForCode(definition) ? startable : sound),
    { type: 'workUnchanged', params: { step, code: vouchesForCode(definition) } },
  ];
  const decided: RuleCall[] = [...unchanged, { type: 'isPendingGate', params: gated }];

  const command = (target: string | undefined, rules: RuleCall[], ...actions: ActionCall[]): Transition => ({
    ...(target && { target }),
    guard: { type: 'allows', params: { step, rules } },
    actions: [...frame.before, ...actions, ...frame.after],
  });
  const submit = (vouched: boolean, ...first: ActionCall[]) =>
    command('deciding', checked, ...first, { type: 'submit', params: { ...gated, ...limits, vouched } });
  const waive = (target?: string) =>
    command(target, [...workable, { type: 'hasWaivable', params: of }, { type: 'artifactsValid' }], {
      type: 'waive',
      params: limits,
    });
  const handIn = submit(false);
  const accept = submit(action !== 'commit');
  const giveUp = command('deciding', workable, { type: 'giveUp', params: limits });
  const reopen = command('pending', live, { type: 'reopen', params: { step, later: onward } });
  const atWork: StateDefinition['on'] = {
    'step.submitted': handIn,
    'step.accepted': handIn,
    'step.failed': giveUp,
    'step.waived': waive(),
    'step.retried': command(undefined, live, { type: 'retry', params: limits }),
    ...(definition.optional && {
      'step.skipped': command('skipped', [...inTurn, noDrift, { type: 'notStrayed', params: of }], {
        type: 'skip',
        params: { step, outputs: outputsOf(definition, workflow) },
      }),
    }),
  };
  const handedIn: StateDefinition['on'] = {
    // Later steps keep their work when a person accepts an edit, but not when an agent then changes more.
    'step.submitted': submit(false, { type: 'resetSteps', params: following }),
    'step.accepted': accept,
    'step.waived': waive(),
    'step.reopened': reopen,
  };

  // What is imported has happened already, in whatever order, so it waits for nothing.
  const past = { step, gated: gates.length > 0, archives: action === 'archive' };
  const importedDone = { 'step.imported': command('done', live, { type: 'importDone', params: past }) };
  const imported: StateDefinition['on'] = {
    ...importedDone,
    ...((definition.optional || when) && {
      'step.imported_skip': command('skipped', live, { type: 'importSkip', params: of }),
    }),
  };

  const commands: Record<StepStatus, StateDefinition['on']> = {
    pending: imported,
    ready: { ...atWork, ...imported, 'step.started': command('running', startable, { type: 'start', params: of }) },
    running: { ...atWork, 'step.started': command(undefined, startable, { type: 'start', params: of }) },
    judging: {
      ...handedIn,
      'step.failed': giveUp,
      'step.judged': command('deciding', decided, { type: 'judge', params: limits }),
    },
    awaiting_approval: {
      ...handedIn,
      'step.approved': command('deciding', decided, { type: 'approve', params: gated }),
      'step.rejected': command('deciding', live, { type: 'reject', params: of }),
    },
    acting: {
      ...handedIn,
      'step.failed': giveUp,
      'step.acted': command('done', unchanged, { type: 'act', params: { step, archives: action === 'archive' } }),
    },
    done: { 'step.accepted': accept, 'step.reopened': reopen },
    skipped: { 'step.reopened': reopen, ...(when && importedDone) },
    stopped: {
      'step.retried': command('pending', live, { type: 'retry', params: limits }, route),
      'step.waived': waive('pending'),
      'step.accepted': handIn,
    },
  };
  const deciding: Transition[] = [
    { guard: { type: 'atLimit', params: of }, target: 'stopped' },
    ...only<Transition>(goto === step, {
      guard: { type: 'failedAtWork', params: of },
      target: 'running',
      actions: [route, ...frame.after],
    }),
    { guard: { type: 'failed', params: of }, target: 'pending', actions: [route, ...frame.after] },
    ...only<Transition>(resting.has('judging'), { guard: { type: 'needsJudge', params: gated }, target: 'judging' }),
    ...only<Transition>(resting.has('awaiting_approval'), {
      guard: { type: 'needsPerson', params: gated },
      target: 'awaiting_approval',
    }),
    { target: action ? 'acting' : 'done' },
  ];
  const entered = [...resting].map(([status, always]): [string, StateDefinition] => [
    status,
    {
      entry: [{ type: 'enter', params: { step, status } }],
      ...(always.length > 0 && { always }),
      on: commands[status],
    },
  ]);
  return {
    description: definition.title,
    initial: 'pending',
    states: { ...Object.fromEntries(entered), deciding: { entry: [{ type: 'deliberate' }], always: deciding } },
  };
}
