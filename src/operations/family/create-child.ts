import { OwlError } from '../../errors.js';
import { limits } from '../../limits.js';
import { refusesChild } from '../../machine/family.js';
import type { StoredTask } from '../../store/store.js';
import { inFile } from '../../workflow/problem.js';
import { artifactInvalid, checkArtifact } from '../engine/artifact-checks.js';
import { pathOf, readArtifact } from '../engine/artifact-files.js';
import { scopeNotePath } from '../engine/bundle.js';
import {
  blueprintOf,
  cleanLabels,
  cleanTitle,
  creationFields,
  idFor,
  type NewTask,
  saveNewTasks,
} from '../engine/creation.js';
import { resolveId } from '../engine/current.js';
import { refuseCycle } from '../engine/dependencies.js';
import { lineageOf, loadTask, pinnedOf, restore } from '../engine/load.js';
import { whatNext } from '../engine/outcome.js';
import { ensureWorkdir, projectIn, workdirOf, workingTreeAt, worktreePath } from '../engine/workspace.js';
import { invalid, operation } from '../operation.js';
import type { Session } from '../session.js';

interface Wanted {
  title: string;
  body?: string;
  after: number[];
  /** Set where the parent already has a child of this title. */
  existing?: string;
}

async function childrenListed(session: Session, parent: StoredTask, key: string): Promise<Wanted[]> {
  const task = await restore(session, parent);
  const [path, text] = [pathOf(task, key), readArtifact(task, key)];
  if (text === undefined) throw new OwlError('artifact_missing', `${path} has not been written.`);
  const checked = await checkArtifact(task, key, false, text);
  if (!checked.valid) throw artifactInvalid(task, [checked]);
  const { readDecomposition } = await import('../../artifact/decomposition.js');
  const { children, violations } = inFile(path, () => readDecomposition(text));
  if (violations.length) throw artifactInvalid(task, [{ ...checked, violations, valid: false }]);
  const named = new Map(task.children.map(({ id, record }) => [record.title, id]));
  return children.map((child) => ({ ...child, existing: named.get(cleanTitle(child.title)) }));
}

export default operation({
  summary: 'Create a child of a composite task, or all the children that its decomposition lists.',
  access: 'writes',
  input: {
    parent: { type: 'string', about: 'The composite task. The default is the current one.' },
    title: { type: 'string', about: 'What the child is to achieve.' },
    from: {
      type: 'string',
      about:
        "The key of the parent's artifact that lists children and their order. Children that exist are passed over.",
    },
    ...creationFields,
    priority: { type: 'integer', about: "Higher goes first. The default is the parent's." },
    worktree: { type: 'boolean', about: 'Give each child a branch and a worktree of its own.' },
  },
  async run(session, input) {
    const { store, project } = session;
    if ((input.title === undefined) === (input.from === undefined))
      throw invalid('Give --title, or --from decomposition.');
    const parent = await store.load(await resolveId(session, input.parent));
    const { id: parent_id, priority } = parent.record;
    const { workflow } = await pinnedOf(session, parent.record);
    const allowed = workflow.definition.allowed_children;
    const chosen =
      input.workflow ??
      (allowed?.includes(project.config.workflow.default) === false ? allowed[0] : undefined) ??
      project.config.workflow.default;
    const checkParent = ({ record }: StoredTask) => {
      const refusal = refusesChild(workflow, record.snapshot, chosen);
      if (refusal) throw new OwlError(refusal.code, refusal.message, { details: { parent_id, ...refusal.details } });
    };
    checkParent(parent);
    if ((await lineageOf(session, parent.record)).length >= limits.familyDepth) {
      throw new OwlError('limit_exceeded', `Children can be nested ${limits.familyDepth} deep.`, {
        fix: 'Add the child to a task higher up.',
      });
    }
    const blueprint = await blueprintOf(session, { ...input, workflow: chosen });
    const after = await Promise.all((input.after ?? []).map((id) => resolveId(session, id)));
    const wanted: Wanted[] =
      input.from === undefined
        ? [{ title: input.title ?? '', after: [] }]
        : await childrenListed(session, parent, input.from);
    const ids: string[] = [];
    for (const child of wanted) {
      const { id, exists } = child.existing
        ? { id: child.existing, exists: true }
        : await idFor(session, cleanTitle(child.title), ids);
      ids.push(id);
      if (exists) child.existing = id;
    }

    await ensureWorkdir(session, parent.record);
    const workdir = await workdirOf(session, parent.record);
    const look = async (folder: string) =>
      blueprint.workflow.watchesCode ? (await workingTreeAt(session, folder))?.snapshot() : undefined;
    const tree = await look(workdir);
    const drafts = wanted.flatMap(({ title, body, existing, after: earlier }, position) => {
      const blocked_by = [...new Set([...after, ...earlier.map((other) => ids[other] ?? '')])];
      const task: NewTask = {
        id: ids[position] ?? '',
        title: cleanTitle(title),
        priority: input.priority ?? priority,
        labels: cleanLabels(input.label),
        blocked_by,
        parent_id,
        workdir,
        tree,
      };
      return existing ? [] : [{ task, body }];
    });

    const slices = input.worktree ? await import('../engine/slices.js') : undefined;
    try {
      for (const { task } of slices ? drafts : []) {
        task.slice = await slices?.makeSlice(session, workdir, task.id, task.title);
        task.workdir = projectIn(project, worktreePath(project, task.slice?.folder ?? ''));
        task.tree = await look(task.workdir);
      }
      await store.transact(async (transaction) => {
        checkParent(await store.load(parent_id));
        const rows = after.length ? (await store.list({ linkedTo: after })).rows : [];
        for (const { task } of drafts)
          for (const id of after) refuseCycle(rows, { id: task.id, parent_id, blocked_by: [] }, id);
        const siblings = input.from ? (await store.children(parent_id)).tasks : [];
        const titles = new Set(siblings.map(({ record }) => record.title));
        if (drafts.some(({ task }) => titles.has(task.title)))
          throw new OwlError('busy', 'Another command has just created some of these children.');
        saveNewTasks(
          session,
          transaction,
          blueprint,
          drafts.map(({ task }) => task),
        );
        for (const { task, body } of drafts)
          if (body?.trim())
            transaction.write(scopeNotePath(store.folderFor(task.id)), `# ${task.title}\n\n${body.trim()}\n`);
      });
    } catch (error) {
      for (const { task } of drafts) if (task.slice) await slices?.removeSlice(session, task.slice, undefined);
      throw error;
    }

    const tasks = await Promise.all(ids.map(async (id) => restore(session, await store.load(id))));
    // A call that lost its reply took its worktrees away again.
    for (const { record } of session.isRetry ? tasks : []) await slices?.remakeSlice(session, record);
    const described = await Promise.all(
      tasks.map(async ({ summary, record }) => ({
        ...summary,
        ...(record.slice && { branch: record.slice.branch, worktree: await workdirOf(session, record) }),
      })),
    );
    const next = await whatNext(input.from === undefined && tasks[0] ? tasks[0] : await loadTask(session, parent_id));
    return {
      parent_id,
      ...(input.from === undefined ? { task: described[0] } : { tasks: described }),
      created: drafts.length,
      ...next,
    };
  },
});
