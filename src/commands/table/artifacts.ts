import type { Violation } from '../../artifact/violation.js';
import { command } from '../command.js';
import { lines } from '../text/layout.js';

const listed = (violations: Violation[]) =>
  violations.map(({ line, level, description, fix }) => `  line ${line}, ${level}: ${description} Fix: ${fix}`);

export const artifactCommands = {
  'artifact resolve': command(() => import('../../operations/artifacts/resolve.js'), {
    args: ['task', 'artifact'],
    examples: ['owl artifact resolve TASK-7K2M9Q brief --json', '$EDITOR "$(owl artifact resolve brief)"'],
    text: ({ artifact }) => artifact.path,
  }),
  'artifact validate': command(() => import('../../operations/artifacts/validate.js'), {
    args: ['task', 'artifact'],
    examples: ['owl artifact validate TASK-7K2M9Q brief', 'owl artifact validate'],
    text: ({ artifacts, violations }) =>
      lines(
        artifacts.map(({ path }) => `${path} is valid.`),
        listed(violations),
      ) || 'No artifact has been written.',
  }),
  'artifact read': command(() => import('../../operations/artifacts/read.js'), {
    args: ['task', 'artifact'],
    examples: ['owl artifact read TASK-7K2M9Q plan'],
    raw: true,
    text: ({ body }) => body,
  }),
  'artifact write': command(() => import('../../operations/artifacts/write.js'), {
    args: ['task', 'artifact'],
    examples: ['owl artifact write TASK-7K2M9Q brief --body - < brief.md'],
    text: ({ path, valid, violations }) =>
      lines(`Wrote ${path}${valid ? '' : ', which is not valid yet'}.`, listed(violations)),
  }),
};
