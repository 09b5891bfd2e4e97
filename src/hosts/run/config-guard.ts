import { readFileSync } from 'node:fs';
import { attempt, isError, OwlError } from '../../errors.js';
import { configPath } from '../../project/config.js';
import { ifPresent, replaceFile } from '../../project/files.js';
import { openProject, type Project } from '../../project/project.js';
import { storeOf } from '../../store/open.js';
import type { Assignment } from './assignment.js';
import { patiently, sessionOf } from './context.js';

const placeOf = (project: Project) => `${storeOf(project)} ${project.roles.tasks}`;

function leadsElsewhere(before: Project): boolean {
  const now = attempt(() => openProject(before.root));
  return now instanceof OwlError || placeOf(now) !== placeOf(before);
}

/**
 * An agent that overwrites the config would cut the run off from its tasks, and by a commit every other clone too.
 * Returns what to call once the agent has ended. That puts such a config back, and then returns why.
 */
export function guardConfig({ hold: { run }, task }: Assignment) {
  const { project } = task.session;
  const file = configPath(project.root);
  const read = () => ifPresent(() => readFileSync(file));
  const before = read() ?? '';
  return async (log: string | undefined): Promise<string | undefined> => {
    if (!log || !leadsElsewhere(project)) return undefined;
    // After `owl store move` the task has left its store, and the config is right.
    const isThere = await patiently(run, () => sessionOf(run, undefined, project).store.has(task.id)).catch(
      (error: unknown) => {
        if (!isError(error, 'store_moved')) throw error;
      },
    );
    if (!isThere) return undefined;
    const kept = `${log}.config.yaml`;
    replaceFile(kept, read() ?? '');
    replaceFile(file, before);
    return `.owl/config.yaml no longer led to the project's tasks, so it was put back. Leave it alone. The edit is in ${kept}.`;
  };
}
