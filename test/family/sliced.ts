import { node, Project } from '../support/project.js';
import { create, familyProject } from './fixtures.js';

/** A condition for a check's script. */
export const isPromoting = "child_process.spawnSync('git', ['symbolic-ref', 'HEAD']).status";

/** It fails where two slices that pass alone meet. */
export const exclusive = node("process.exit(fs.existsSync('oil') && fs.existsSync('water') ? 1 : 0)");

export async function sliced(gates = [{ run: exclusive }], more = []) {
  const p = await familyProject();
  await p.workflow([{ id: 'work', gates }, ...more], { id: 'part' });
  p.commitAll();
  const parent = await create(p, 'family');
  async function slice(input = {}) {
    const { task } = await p.api.createChild({
      parent,
      title: 'Add a part',
      workflow: 'part',
      worktree: true,
      ...input,
    });
    const tree = new Project(task.worktree, p.home);
    const save = (path, text = 'new\n') => (tree.write(path, text), tree.commitAll());
    const finish = async (path, text) => (save(path, text), await p.drive(task.id, { until: null }));
    return { task: task.id, branch: task.branch, tree, save, finish };
  }
  return { p, parent, slice };
}

export const worktrees = (p) => p.git('worktree', 'list').split('\n').length;
export const stateOf = (p) => [
  p.git('rev-parse', 'main', 'HEAD'),
  p.git('branch', '--show-current'),
  p.git('status', '--porcelain'),
  worktrees(p),
];
