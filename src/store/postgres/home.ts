// Which checkout a task was last worked on in, and how to recognise the code that it wrote.
import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { hashText } from '../../hash.js';
import { inside } from '../../project/containment.js';
import { readText, replaceFile } from '../../project/files.js';
import { checkoutName, type Project } from '../../project/project.js';
import { Checkout } from '../filesystem/checkout.js';
import type { CodeMarks } from '../store.js';
import type { Database } from './database.js';

export interface Settlement {
  id: string;
  marks?: CodeMarks;
  excused?: boolean;
}

/** The random part tells a fresh clone from an earlier one in its place. The rest tells copies of a folder or an image apart. */
export async function checkoutId(project: Project): Promise<string> {
  const path = inside(project.roles.local_state, 'checkout');
  if (!readText(path))
    await new Checkout(project).exclusively(() => readText(path) || replaceFile(path, randomBytes(12).toString('hex')));
  return hashText(JSON.stringify([readText(path), hostname(), project.root]));
}

/** An excuse holds only in the checkout where it was given. */
export async function settle(database: Database, project: Project, settlements: Settlement[]): Promise<void> {
  if (settlements.length === 0) return;
  const rows = settlements.map(({ id, marks, excused }) => ({ id, code: marks && JSON.stringify(marks), excused }));
  await database.query(
    `UPDATE owl_tasks t SET checkout = $2, host = $3, code = nullif(coalesce(given.code, t.code), '{}'),
      excused = coalesce(given.excused, t.excused AND t.checkout = $2)
    FROM json_to_recordset($4) AS given (id text, code text, excused boolean) WHERE t.project = $1 AND t.id = given.id`,
    await checkoutId(project),
    checkoutName(project),
    JSON.stringify(rows),
  );
}
