import { command } from '../command.js';
import { handoffText, resumeText, searchText, snapshotText } from '../text/continuity.js';

export const continuityCommands = {
  handoff: command(() => import('../../operations/continuity/handoff.js'), {
    args: ['task'],
    examples: [
      'owl handoff --summary "The limiter works; its tests are half written" --gap "No test for bursts"',
      'owl handoff TASK-7K2M9Q --decision "Sliding window, since bursts matter" --question "Are admins exempt?" --json',
    ],
    text: handoffText,
  }),
  resume: command(() => import('../../operations/continuity/resume.js'), {
    args: ['task'],
    examples: ['owl resume', 'owl resume TASK-7K2M9Q --keep --json'],
    text: resumeText,
  }),
  context: command(() => import('../../operations/continuity/context.js'), {
    examples: ['owl context', 'owl context --include docs/decisions.md --max-bytes 50000 --out context.md'],
    text: snapshotText,
  }),
  search: command(() => import('../../operations/continuity/search.js'), {
    args: ['query'],
    examples: ['owl search "rate limit"', 'owl search retry --limit 3 --json'],
    text: searchText,
  }),
};
