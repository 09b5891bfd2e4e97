import { page } from '../fields.js';
import { operation } from '../operation.js';
import listTasks from '../tasks/list.js';

export default operation({
  summary: 'List the archived tasks, the newest first.',
  access: 'reads',
  input: page,
  run: (session, input) => listTasks.run(session, { ...input, archived: true }),
});
