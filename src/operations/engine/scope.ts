import { join } from 'node:path';
import { sharedScopes } from '../../machine/scope.js';
import type { Tree } from '../../machine/state.js';
import { portable } from '../../project/containment.js';
import { installedPaths } from '../../project/installed.js';
import { tidyPath } from '../../workflow/path-template.js';
import type { Scope, Step } from '../../workflow/workflow.js';
import { pathOf } from './artifact-files.js';
import type { Task } from './task.js';
import { workingTreeOf } from './workspace.js';

type Matcher = (path: string) => boolean;

/** Globs are relative to the project. A folder stands for all that is in it, and `!` takes paths out again. */
export async function matcherOf(globs: string[]): Promise<Matcher> {
  const { default: picomatch } = await import('picomatch/posix.js');
  const compile = (list: string[]): Matcher => {
    const tidy = list
      .map((glob) =>
        tidyPath(glob)
          .normalize()
          .replace(/^\/|\/$/g, ''),
      )
      .map((glob) => (glob === '.' || glob === '' ? '**' : glob));
    const matches = picomatch(
      tidy.flatMap((glob) => [glob, `${glob}/**`]),
      { dot: true },
    );
    return (path) => matches(path.normalize()) || tidy.some((name) => path === name || path.startsWith(`${name}/`));
  };
  const named = globs.filter((glob) => !glob.startsWith('!'));
  const taken = compile(named.length === 0 && globs.length > 0 ? ['**'] : named);
  const excepted = compile(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => taken(path) && !excepted(path);
}

async function compileScope({ writes, protect }: Scope) {
  return { writes: writes && (await matcherOf(writes)), protects: await matcherOf(protect) };
}

/** The files that Owl itself has a task write outside its folder. */
export function ownPaths(task: Task): string[] {
  const { root, roles } = task.session.project;
  const documents = (task.context.documents ?? []).map(({ to }) => join(roles.docs, to));
  return [...documents, ...[...task.workflow.artifacts.keys()].map((key) => pathOf(task, key))].map((path) =>
    portable(root, path),
  );
}

export function baselineOf(task: Task, step: Step): Tree | undefined {
  const { baseline } = task.recordOf(step);
  return baseline && (task.abroad.arrival?.baseline ?? baseline);
}

/** The paths that changed since the step's baseline, and that neither it nor a step that ran with it may change. */
export async function outsideScope(task: Task, step: Step): Promise<string[]> {
  const baseline = baselineOf(task, step);
  if (!step.scope || !baseline || !task.tree || baseline.hash === task.tree.hash) return [];
  const changed = (await (await workingTreeOf(task.session, task.record))?.changed(baseline, task.tree)) ?? [];
  const own = await compileScope(step.scope);
  const shared = await Promise.all(sharedScopes(step, task.workflow, task.context).map(compileScope));
  const { project } = task.session;
  const exempt = new Set([...ownPaths(task), ...installedPaths(project).map((path) => portable(project.root, path))]);
  return changed.filter((path) => {
    if (exempt.has(path)) return false;
    // Only another step's explicit claim to a path outweighs this step's protection of it.
    const guarded = own.protects(path);
    return ![own, ...shared].some(({ writes, protects }) => !protects(path) && (writes?.(path) ?? !guarded));
  });
}

/** The unfinished steps that have changes outside their scope. */
export async function strayedSteps(task: Task): Promise<string[]> {
  const strayed: string[] = [];
  for (const step of task.workflow.steps.values()) {
    if (!task.recordOf(step).settled && (await outsideScope(task, step)).length > 0) strayed.push(step.id);
  }
  return strayed;
}
