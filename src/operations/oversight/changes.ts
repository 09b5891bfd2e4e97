import { diffBetween } from '../engine/diff.js';
import { loadTask } from '../engine/load.js';
import { workingTreeOf } from '../engine/workspace.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';
import { DIFF_BYTES } from './exhibits.js';

export default operation({
  summary: "Show how the code changed between a task's creation and the last event that looked at it.",
  access: 'reads',
  input: { task },
  async run(session, input) {
    const { record, context } = await loadTask(session, input.task);
    const { base, tree: last = base } = context;
    const tree = await workingTreeOf(session, record);
    return { diff: tree && base && last && (await diffBetween(tree, base, last, DIFF_BYTES)) };
  },
});
