import { showArgv } from '../../workflow/gate.js';
import { command } from '../command.js';
import { count, lines, paragraphs, section } from '../text/layout.js';

const SHOWN = 20;

export const storeCommands = {
  'store move': command(() => import('../../operations/store/move.js'), {
    examples: ['owl store move --to postgres', 'owl store move --to filesystem'],
    text({ to, moved, copied: { tasks, events, files }, set_aside, backup, commit }) {
      const place = to === 'postgres' ? 'PostgreSQL' : 'files';
      if (!moved) return `The tasks are in ${place} already.`;
      return paragraphs(
        lines(
          `The tasks are now in ${place}.`,
          `Copied and verified: ${count(tasks, 'task')}, ${count(events, 'event')} and ${count(files, 'file')}.`,
          backup && `What was taken out of use is kept in ${backup}`,
        ),
        section(
          'These differed from the version that is now in use, and were set aside:',
          lines(set_aside.slice(0, SHOWN), set_aside.length > SHOWN && `and ${set_aside.length - SHOWN} more`),
        ),
        section(
          "Commit and push this from the project's folder, so that other machines follow:",
          commit.length > 0 && showArgv(['git', 'add', '--all', ...commit]),
        ),
      );
    },
  }),
};
