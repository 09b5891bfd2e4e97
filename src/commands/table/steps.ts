import { command } from '../command.js';
import { bundleText } from '../text/bundle.js';
import { outcomeText, uncheckedText } from '../text/card.js';
import { columns, lines, paragraphs, section } from '../text/layout.js';

export const stepCommands = {
  'step show': command(() => import('../../operations/steps/show.js'), {
    args: ['task', 'step'],
    examples: ['owl step show', 'owl step show TASK-7K2M9Q implement --json'],
    text: ({ bundle }) =>
      'criteria' in bundle
        ? bundleText(bundle)
        : paragraphs(
            bundleText(bundle),
            Object.entries(bundle.task.artifacts).map(([key, body]) => section(`The task's ${key}`, body)),
            section('Gates', lines(bundle.step.gates.map(({ gate }) => gate))),
            section('Hand it in with', bundle.command),
          ),
  }),
  'step start': command(() => import('../../operations/steps/start.js'), {
    args: ['task', 'step'],
    examples: ['owl step start TASK-7K2M9Q plan', 'owl step start brief --variant root_cause'],
    text: outcomeText,
  }),
  'step complete': command(() => import('../../operations/steps/complete.js'), {
    args: ['task', 'step'],
    examples: ['owl step complete brief', 'owl step complete TASK-7K2M9Q implement --next --json'],
    text: outcomeText,
  }),
  'step skip': command(() => import('../../operations/steps/skip.js'), {
    args: ['task', 'step'],
    examples: ['owl step skip design --reason "There is only one sensible way"'],
    text: outcomeText,
  }),
  'step reopen': command(() => import('../../operations/steps/reopen.js'), {
    args: ['task', 'step'],
    examples: ['owl step reopen plan --reason "The API changed"'],
    text: outcomeText,
  }),
  'step fail': command(() => import('../../operations/steps/fail.js'), {
    args: ['task', 'step'],
    examples: ['owl step fail implement --reason "The sandbox has no database"'],
    text: outcomeText,
  }),
  'step verdict': command(() => import('../../operations/steps/verdict.js'), {
    args: ['task', 'step'],
    examples: [
      'owl step verdict TASK-7K2M9Q review --verdict pass --confidence high --reviewed src/limit.ts',
      'owl step verdict review --verdict fail --confidence high --reviewed src/limit.ts --finding "limit.ts:40 lets request 101 through"',
    ],
    text: outcomeText,
  }),
  'step report': command(() => import('../../operations/steps/report.js'), {
    args: ['task', 'step'],
    examples: [
      'owl step report --template',
      'owl step report TASK-7K2M9Q implement --body - < report.md',
      'owl step report --read',
    ],
    raw: true,
    text: (result) =>
      'violations' in result
        ? `${lines(
            `Saved ${result.path ?? `the report of step ${result.step_id}.`}`,
            (result.violations ?? []).map(({ line, description }) => `  line ${line}: ${description}`),
          )}\n`
        : result.body,
  }),
  verify: command(() => import('../../operations/steps/verify.js'), {
    args: ['task', 'step'],
    examples: ['owl verify', 'owl verify TASK-7K2M9Q implement --json'],
    text: ({ step_id, gates, unwritten, unchecked }) =>
      lines(
        columns(gates.map(({ gate, result }) => [result ?? 'later', gate])) || `Step ${step_id} has no gates.`,
        unwritten.length && `Still to be written: ${unwritten.join(', ')}.`,
        uncheckedText(unchecked),
      ),
  }),
};
