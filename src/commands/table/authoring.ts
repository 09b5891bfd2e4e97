import { command } from '../command.js';
import { count, lines, paragraphs, section } from '../text/layout.js';

export const authoringCommands = {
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
