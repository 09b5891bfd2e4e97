import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../../project/containment.js';
import { COPY_NOTE, findRoot, openProject } from '../../project/project.js';
import { LOG_FILE, RECORD_FILE } from '../../store/filesystem/layout.js';
import { TASK_ID } from '../../store/task-id.js';
import { DECISIONS } from '../host.js';
import { realPath } from '../install/site.js';

/** Whether a path is one of the files that only Owl writes, in whichever project it lies. */
export function isState(cwd: string, path: string): boolean {
  const file = realPath(resolve(cwd, path));
  let roles;
  try {
    ({ roles } = openProject(findRoot(dirname(file), undefined)));
  } catch {
    return false;
  }
  const folder = dirname(file);
  const isOfTask =
    TASK_ID.test(basename(folder)) && [roles.tasks, roles.archive].some((store) => realPath(store) === dirname(folder));
  return (
    (isOfTask && [RECORD_FILE, LOG_FILE].includes(basename(file))) ||
    (basename(file) === COPY_NOTE && isWithin(realPath(roles.control), file)) ||
    file === realPath(roles.index) ||
    isWithin(realPath(join(roles.control, 'machines')), file)
  );
}

/** The person's decision that a shell command would make. */
export function decisionIn(line: string): string | undefined {
  return DECISIONS.find(({ command, flag }) =>
    new RegExp(
      `\\bowl(?: +--(?:json|(?:root|token)[ =]+\\S+))* +${command.replace(' ', ' +')}\\b${flag ? `[^;&|\\n]* ${flag}` : ''}`,
    ).test(line),
  )?.command;
}
