import { stringify } from 'yaml';
import { command } from '../command.js';
import { initText } from '../text/installation.js';
import { count, lines, paragraphs, section } from '../text/layout.js';

const shown = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

export const setupCommands = {
  init: command(() => import('../../hosts/init.js'), {
    examples: [
      'owl init',
      'owl init --agent claude,codex --dry-run',
      'owl init --private',
      'owl init --profile dev --skill thinking',
    ],
    text: initText,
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
  import: command(() => import('../../operations/import/import.js'), {
    examples: ['owl import --dry-run', 'owl import'],
    text: ({ dry_run, changed, backup, workflows, artifact_types, tasks, notes, left_out }) =>
      paragraphs(
        lines(
          changed
            ? `${dry_run ? 'Would convert' : 'Converted'} ${count(workflows.length, 'workflow')}, ${count(artifact_types.length, 'artifact type')} and ${count(tasks.length, 'task')} (${tasks.filter(({ status }) => status === 'open').length} open).`
            : 'Nothing was converted.',
          backup && `The old files are in ${backup}`,
        ),
        section('Notes', lines(notes.map(({ about, message }) => `${about}: ${message}`))),
        section(
          'Not converted. Mend these, then run owl import again:',
          lines(left_out.map(({ path, reason }) => `${path}: ${reason}`)),
        ),
        changed && (dry_run ? 'Next: owl import' : 'Next: commit the converted files, then run: owl next'),
      ),
  }),
};
