import { command } from '../command.js';
import { outcomeText, performedText } from '../text/card.js';
import { lines, section } from '../text/layout.js';
import { listText, statusText } from '../text/tasks.js';

export const deliveryCommands = {
  publish: command(() => import('../../operations/delivery/publish.js'), {
    args: ['task'],
    examples: ['owl publish --dry-run', 'owl publish TASK-7K2M9Q --json'],
    text: (result) =>
      'action' in result
        ? outcomeText(result)
        : section('Nothing was changed. Publishing would give:', performedText(result)) ||
          'There is nothing to publish.',
  }),
  archive: command(() => import('../../operations/delivery/archive.js'), {
    args: ['task'],
    examples: ['owl archive TASK-7K2M9Q'],
    text: (result) => ('step' in result ? outcomeText(result) : performedText(result)),
  }),
  'archive list': command(() => import('../../operations/delivery/list-archive.js'), {
    examples: ['owl archive list --all'],
    text: listText,
  }),
  'archive show': command(() => import('../../operations/tasks/status.js'), {
    args: ['task'],
    examples: ['owl archive show TASK-7K2M9Q'],
    text: statusText,
  }),
  'archive read': command(() => import('../../operations/artifacts/read.js'), {
    args: ['task', 'artifact'],
    examples: ['owl archive read TASK-7K2M9Q design'],
    raw: true,
    text: ({ body }) => body,
  }),
  'commit-push': command(() => import('../../operations/delivery/commit-push.js'), {
    args: ['task'],
    examples: [
      'owl commit-push --dry-run',
      'owl commit-push TASK-7K2M9Q --message "Limit requests per user" --exclude notes.txt',
    ],
    text: (result) =>
      'action' in result
        ? outcomeText(result)
        : 'message' in result
          ? lines(
              section('Nothing was changed. The message would be:', result.message),
              section('The commit would hold:', lines(result.paths)),
              performedText(result),
            )
          : result.reason,
  }),
};
