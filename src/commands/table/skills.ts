import { command } from '../command.js';
import { count, lines } from '../text/layout.js';

export const skillCommands = {
  'skill validate': command(() => import('../../hosts/skill-validate.js'), {
    args: ['path'],
    examples: ['owl skill validate .claude/skills/release-notes', 'owl skill validate .agents/skills --json'],
    text: ({ skills, warnings }) =>
      lines(
        warnings.map(({ file, line, message, fix }) => `${file}:${line}: ${message} ${fix}`),
        `${count(skills.length, 'skill')} checked: no errors, ${count(warnings.length, 'warning')}.`,
      ),
  }),
};
