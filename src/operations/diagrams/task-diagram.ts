import type { Child } from '../../machine/diagram/children.js';
import { draw } from '../../machine/diagram/draw.js';
import { loadTask } from '../engine/load.js';
import { page, task } from '../fields.js';
import { operation } from '../operation.js';
import { view } from './view.js';

export default operation({
  summary: "Draw a task's workflow, with its present state and its children.",
  access: 'reads',
  input: {
    task,
    ...view,
    limit: { ...page.limit, about: 'How many children to name. The default is 12.' },
    all: { ...page.all, about: 'Name every child.' },
  },
  async run(session, { task: given, format = 'text', states, limit = 12, all }) {
    const { id, record, workflow, snapshot, children, damaged } = await loadTask(session, given);
    const family: Child[] = [
      ...children.map((child) => ({ ...child.summary, descendants: [...child.descendants()].length })),
      ...damaged.map((child) => ({ id: child, status: 'damaged' as const })),
    ];
    const live = { id, title: record.title, snapshot, children: family, limit: all ? Infinity : limit };
    return { task_id: id, format, diagram: await draw(workflow, { format, states, task: live }) };
  },
});
