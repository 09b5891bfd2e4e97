import { existsSync } from 'node:fs';
import { describeRules } from '../../artifact/type.js';
import { sourcesOf } from '../../machine/relations.js';
import { inside } from '../../project/containment.js';
import { readOverlays } from '../../project/overlays.js';
import { readPrompt } from '../../project/prompts.js';
import { chooseSkill } from '../../project/skills.js';
import type { Step } from '../../workflow/workflow.js';
import { pathOf, slotOf, typeOf } from './artifact-files.js';
import { describeFailure } from './failure.js';
import type { Task } from './task.js';
import { homelessSlice, workdirOf } from './workspace.js';

/** The keys of the artifacts that earlier steps handed in. */
export function inputKeys(task: Task, step: Step): string[] {
  const sources = Object.entries(sourcesOf(step, task.workflow)).reverse();
  return sources.flatMap(([key, creators]) =>
    creators.some((id) => task.context.steps[id]?.settled === 'done') && task.context.artifacts[key]?.hash ? [key] : [],
  );
}

export function variantOf(task: Task, step: Step): string | undefined {
  return task.recordOf(step).variant ?? step.default_variant;
}

/** All that an agent needs for one step. Keys that would be empty are left out, since each byte is paid for. */
export async function bundleOf(task: Task, step: Step, variant = variantOf(task, step)) {
  const { session, record, context } = task;
  const { project } = session;
  const { repair, attempts } = task.recordOf(step);
  const homeless = await homelessSlice(session, record);
  if (homeless)
    throw task.error({
      code: 'worktree_failed',
      message: `The worktree of the slice ${homeless.id} is not in this checkout.`,
      fix: 'owl doctor --fix',
    });
  const workdir = await workdirOf(session, record);
  const fromParent =
    record.parent_id && existsSync(scopeNotePath(task.stored.folder))
      ? { from_parent: scopeNotePath(task.stored.folder) }
      : {};
  const inputs = { ...fromParent, ...Object.fromEntries(inputKeys(task, step).map((key) => [key, pathOf(task, key)])) };
  const outputs = step.creates.map((key) => {
    const type = typeOf(task, key);
    const path = pathOf(task, key);
    const { agent_hints: hints } = type.definition;
    return {
      key,
      path,
      ...(slotOf(task, key).optional && { optional: true }),
      ...(existsSync(path) && { exists: true }),
      template: type.template,
      rules: describeRules(type),
      hints,
    };
  });
  return {
    task: {
      id: task.id,
      title: record.title,
      parent_id: record.parent_id,
      ...(Object.keys(context.inputs).length > 0 && { inputs: context.inputs }),
    },
    step: {
      id: step.id,
      variant,
      ...(step.optional && { optional: true }),
      ...step.scope,
      protect: step.scope?.protect.length ? step.scope.protect : undefined,
    },
    ...(workdir !== project.root && { workdir }),
    context: await readPrompt(project, task.pin, step.id, variant),
    overlays: readOverlays(project, step.id, variant),
    language: project.config.settings.language,
    ...(step.uses.length > 0 && { uses: chooseSkill(project.root, session.env, step.uses) }),
    inputs,
    outputs,
    ...(repair && { last_failure: describeFailure(task, repair) }),
    ...(attempts && { attempts: { used: attempts, max: step.max_attempts } }),
  };
}

export type Bundle = Awaited<ReturnType<typeof bundleOf>>;

/** What a parent's decomposition said about this child. */
export function scopeNotePath(folder: string): string {
  return inside(folder, 'from-parent.md');
}
