import { join } from 'node:path';
import { namesIn } from '../project/files.js';
import { COPIES, type Project } from '../project/project.js';
import { TASK_ID } from './task-id.js';

/** The tasks that this checkout has had from a database. */
export const copiedTasks = ({ root }: Project) => namesIn(join(root, COPIES)).filter((name) => TASK_ID.test(name));
