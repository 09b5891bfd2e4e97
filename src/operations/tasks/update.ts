import { changeTask } from '../engine/change.js';
import { cleanLabels, cleanTitle } from '../engine/creation.js';
import { loadTask } from '../engine/load.js';
import { taskOutcome } from '../engine/outcome.js';
import { task } from '../fields.js';
import { invalid, operation } from '../operation.js';

export default operation({
  summary: "Change a task's title, priority or labels.",
  access: 'works',
  input: {
    task,
    title: { type: 'string', about: 'The new title.' },
    priority: { type: 'integer', about: 'The new priority. Higher goes first.' },
    label: { type: 'strings', about: 'A label to add.' },
    remove_label: { type: 'strings', about: 'A label to remove.' },
  },
  async run(session, { task: id, ...input }) {
    if (Object.values<unknown>(input).every((value) => value === undefined))
      throw invalid('Give --title, --priority, --label or --remove-label.');
    const result = await changeTask(await loadTask(session, id), (fresh) => {
      const { record } = fresh;
      const removed = cleanLabels(input.remove_label);
      const wanted = {
        title: input.title === undefined ? record.title : cleanTitle(input.title),
        priority: input.priority ?? record.priority,
        labels: cleanLabels([...record.labels, ...(input.label ?? [])]).filter((label) => !removed.includes(label)),
      };
      const changes = Object.entries(wanted).filter(
        ([key, value]) => String(value) !== String(record[key as keyof typeof wanted]),
      );
      if (changes.length) fresh.send({ type: 'task.updated', ...Object.fromEntries(changes) });
    });
    return taskOutcome(result);
  },
});
