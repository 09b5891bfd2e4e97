import { stringify } from 'yaml';
import { showArgv } from '../../workflow/gate.js';
import { command } from '../command.js';
import { count, lines } from '../text/layout.js';

const shown = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

export const setupCommands = {
  init: command(() => import('../../operations/setup/init.js'), {
    examples: ['owl init', 'owl init --force'],
    text: ({ root, created, updated, skipped, backup, check, in_git }) =>
      lines(
        `Owl is set up in ${root}: ${count(created.length, 'file')} created, ${updated.length} updated, ${skipped.length} kept.`,
        backup && `Your edited files were copied to ${backup}`,
        check.argv
          ? `The test check runs \`${showArgv(check.argv)}\`${check.from ? `, chosen from ${check.from}` : ''}.`
          : `There is no test check, and no code passes without one. Set it: owl config set settings.checks.test ${showArgv([JSON.stringify(check.suggested ?? ['make', 'test'])])}`,
        !in_git && 'This folder is not in git, so write scopes go unchecked and nothing is committed.',
        'Next: owl task create "<title>" --start',
      ),
  }),
  'config get': command(() => import('../../operations/setup/config-get.js'), {
    args: ['key'],
    examples: ['owl config get settings.checks.test'],
    text: ({ value }) => shown(value),
  }),
  'config set': command(() => import('../../operations/setup/config-set.js'), {
    args: ['key', 'value'],
    examples: [
      `owl config set settings.checks.test '["npm","test"]'`,
      'owl config set settings.language.communication de',
    ],
    text: ({ key, value }) => `${key} = ${shown(value)}`,
  }),
  'config show': command(() => import('../../operations/setup/config-show.js'), {
    examples: ['owl config show --json'],
    text: (config) => stringify(config),
  }),
  'config validate': command(() => import('../../operations/setup/config-validate.js'), {
    examples: ['owl config validate'],
    text: ({ workflows, artifact_types }) =>
      `The config, ${count(workflows.length, 'workflow')} and ${count(artifact_types.length, 'artifact type')} are valid.`,
  }),
  doctor: command(() => import('../../operations/setup/doctor.js'), {
    examples: ['owl doctor', 'owl doctor --fix'],
    text: ({ fixed }) =>
      lines(
        fixed.map(({ message }) => `Mended: ${message}`),
        fixed.length ? 'No problems remain.' : 'No problems.',
      ),
  }),
};
