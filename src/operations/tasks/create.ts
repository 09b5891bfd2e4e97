import { readOverlays } from '../../project/overlays.js';
import { readTierMap } from '../../project/tier-map.js';
import { blueprintOf, cleanLabels, cleanTitle, creationFields, idFor, saveNewTasks } from '../engine/creation.js';
import { resolveId, setCurrent } from '../engine/current.js';
import { restore } from '../engine/load.js';
import { whatNext } from '../engine/outcome.js';
import { Task } from '../engine/task.js';
import { workingTreeAt } from '../engine/workspace.js';
import { operation } from '../operation.js';

export default operation({
  summary: 'Create a task, and make it the current one.',
  access: 'writes',
  input: {
    title: { type: 'string', required: true, about: 'What the task is to achieve.' },
    ...creationFields,
    start: { type: 'boolean', about: 'Also start the first step, and return its bundle.' },
  },
  async run(session, input) {
    const { store, project } = session;
    const title = cleanTitle(input.title);
    // Git looks at the tree while the workflow is read.
    const looking = (await workingTreeAt(session, project.root))?.snapshot();
    looking?.catch(() => undefined);
    await new Promise(setImmediate);
    const blueprint = await blueprintOf(session, input);
    // What the answer needs is read first, so that a fault in it leaves no task behind.
    readTierMap(session.env);
    for (const step of input.start ? blueprint.workflow.steps.values() : [])
      if (step.requires.length === 0)
        readOverlays(project, step.id, blueprint.variants[step.id] ?? step.default_variant);
    const blocked_by = [...new Set(await Promise.all((input.after ?? []).map((id) => resolveId(session, id))))];
    const tree = blueprint.workflow.watchesCode ? await looking : undefined;
    const id = await store.transact(async (transaction) => {
      const { id, exists } = await idFor(session, title);
      const task = {
        id,
        title,
        priority: input.priority,
        labels: cleanLabels(input.label),
        blocked_by,
        workdir: project.root,
        tree,
      };
      if (!exists) saveNewTasks(session, transaction, blueprint, [task]);
      setCurrent(session, task.id, transaction);
      return task.id;
    });
    // A new task has no children to look for.
    const task = new Task(session, await store.load(id), blueprint, [], [], tree);
    const next = await whatNext(task, input.start);
    const started = next.bundle && (await restore(session, await store.load(id)));
    return { task: (started ?? task).summary, ...next };
  },
});
