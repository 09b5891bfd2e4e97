import { command } from '../command.js';
import { changesText, footprintText } from '../text/installation.js';
import { count, lines } from '../text/layout.js';

export const hostCommands = {
  upgrade: command(() => import('../../hosts/upgrade.js'), {
    examples: ['owl upgrade --dry-run', 'owl upgrade --force', 'owl upgrade --scope global'],
    text: changesText,
  }),
  footprint: command(() => import('../../hosts/footprint.js'), {
    examples: ['owl footprint', 'owl footprint --scope global --json'],
    text: footprintText,
  }),
  uninstall: command(() => import('../../hosts/uninstall.js'), {
    examples: ['owl uninstall --dry-run', 'owl uninstall --agent cursor'],
    text: (result) => lines(changesText(result), result.left.length > 0 && `Left in place: ${result.left.join(', ')}.`),
  }),
  hook: command(() => import('../../hosts/hook.js'), {
    args: ['event'],
    examples: ['owl hook session-start --host claude', 'owl hook pre-tool --host codex < call.json'],
    raw: true,
    text: ({ reply }) => (reply ? `${JSON.stringify(reply)}\n` : ''),
  }),
  mcp: command(() => import('../../mcp/serve.js'), {
    examples: ['owl mcp', 'owl mcp --root ~/code/shop'],
    text: () => '',
  }),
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
