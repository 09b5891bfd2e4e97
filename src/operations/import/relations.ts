import { attempt, OwlError } from '../../errors.js';
import { limits } from '../../limits.js';
import { type Node, refuseCycle } from '../engine/dependencies.js';
import type { Conversion } from './conversion.js';
import type { RubyTask } from './ruby-task.js';

/** `isComposite` has every task of the project, with undefined for one that cannot be read. */
type Known = Map<string, boolean | undefined>;

export function ancestorsOf(task: RubyTask, tasks: Map<string, RubyTask>): Set<string> {
  const found = new Set<string>();
  for (let id = task.parent_id; id && !found.has(id); id = tasks.get(id)?.parent_id) found.add(id);
  return found;
}

function objectionToParent(task: RubyTask, parent: string, tasks: Map<string, RubyTask>, isComposite: Known) {
  if (!isComposite.has(parent)) return 'does not exist';
  if (isComposite.get(parent) === false) return 'is not composite';
  const ancestors = ancestorsOf(task, tasks);
  if (ancestors.has(task.id)) return 'is also its descendant';
  return ancestors.size > limits.familyDepth ? 'lies too deep in its family' : undefined;
}

/** Drops the links that Ruby Owl accepted and that would hold a task for ever here. */
export function dropFalseLinks(conversion: Conversion, tasks: Map<string, RubyTask>, isComposite: Known): void {
  for (const task of tasks.values()) {
    const parent = task.parent_id;
    const objection = parent && objectionToParent(task, parent, tasks, isComposite);
    const remark = conversion.remarkOn(task.id);
    if (objection) {
      remark(`Its parent ${parent} ${objection}, so it now has none.`);
      task.parent_id = undefined;
    } else if (parent && !task.isFinished && tasks.get(parent)?.abandoned) {
      remark(`It waits for its abandoned parent. Run: owl task reopen ${parent}, or: owl task abandon ${task.id}`);
    }
  }
  const open = [...tasks.values()].filter(({ isFinished }) => !isFinished);
  const nodes = open.map(({ id, parent_id = null }): Node => ({ id, parent_id, blocked_by: [] }));
  for (const node of nodes) {
    const task = tasks.get(node.id) as RubyTask;
    for (const dependency of task.blocked_by) {
      const objection = !isComposite.has(dependency)
        ? 'does not exist'
        : tasks.get(dependency)?.isFinished === false &&
          attempt(() => refuseCycle(nodes, node, dependency)) instanceof OwlError &&
          'waits for it';
      if (objection) conversion.remarkOn(task.id)(`It no longer waits for ${dependency}, which ${objection}.`);
      else node.blocked_by.push(dependency);
    }
    task.blocked_by = node.blocked_by;
  }
}
