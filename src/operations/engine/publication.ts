import { existsSync, readFileSync, statSync } from 'node:fs';
import { OwlError } from '../../errors.js';
import type { Document } from '../../generated/event.js';
import { hashText } from '../../hash.js';
import { inside } from '../../project/containment.js';
import { foldersUpFrom } from '../../project/project.js';
import { publishedArtifact } from '../../workflow/check-paths.js';
import { expandPath } from '../../workflow/path-template.js';
import type { Workflow } from '../../workflow/workflow.js';
import { pathOf, readArtifact, slotOf } from './artifact-files.js';
import type { Task } from './task.js';
import { docsIn, workdirOf } from './workspace.js';

function hashOfFile(path: string): string | null {
  const obstacle = [...foldersUpFrom(path)].find((place) => existsSync(place)) ?? path;
  if (statSync(obstacle).isFile() !== (obstacle === path))
    throw new OwlError('publish_conflict', `${obstacle} is in the way of publishing to ${path}.`, {
      fix: 'Move it away.',
      details: { conflicts: [obstacle] },
    });
  return obstacle === path ? hashText(readFileSync(path, 'utf8')) : null;
}

/** The documents that a new task will publish, as they are at its start. */
export function documentsAtStart(
  { definition }: Workflow,
  task: { id: string; slug: string },
  docs: string,
): Document[] | undefined {
  return definition.publishes?.map(({ from, to: template, optional }) => {
    const to = expandPath(template, task);
    return { artifact: publishedArtifact(definition, from) ?? '', to, optional, hash: hashOfFile(inside(docs, to)) };
  });
}

export interface Published {
  artifact: string;
  source_path: string;
  target_path: string;
  action: 'created' | 'replaced' | 'unchanged' | 'skipped_missing_source' | 'skipped_step_not_done';
}

export interface Publication {
  results: Published[];
  writes: Map<string, string>;
  documents: Document[];
}

/** Works out what publishing would write, and refuses all of it if any document cannot be written safely. */
export async function planPublication(task: Task): Promise<Publication> {
  const docs = docsIn(task.session.project, await workdirOf(task.session, task.record));
  const plan: Publication = { results: [], writes: new Map(), documents: [] };
  const conflicts: string[] = [];
  for (const document of task.context.documents ?? []) {
    const { artifact } = document;
    const paths = { artifact, source_path: pathOf(task, artifact), target_path: inside(docs, document.to) };
    const creator = slotOf(task, artifact).creators.findLast(
      (id) => task.context.steps[id]?.settled === 'done' || task.step(id).action === 'publish',
    );
    const source = readArtifact(task, artifact);
    const text = creator ? source : undefined;
    if (creator && source === undefined && !document.optional && task.context.steps[creator]?.settled === 'done')
      throw new OwlError('artifact_missing', `${paths.source_path} has not been written, so nothing was published.`, {
        fix: `owl step reopen ${task.id} ${creator} --reason "Write ${artifact}"`,
        details: { task_id: task.id, artifact },
      });
    if (text === undefined) {
      plan.results.push({
        ...paths,
        action: source === undefined ? 'skipped_missing_source' : 'skipped_step_not_done',
      });
      plan.documents.push(document);
      continue;
    }
    const [present, hash] = [hashOfFile(paths.target_path), hashText(text)];
    if (present !== null && present !== hash && present !== document.hash) conflicts.push(paths.target_path);
    if (present !== hash) plan.writes.set(paths.target_path, text);
    plan.results.push({ ...paths, action: present === hash ? 'unchanged' : present === null ? 'created' : 'replaced' });
    plan.documents.push({ ...document, hash });
  }
  if (conflicts.length === 0) return plan;
  throw new OwlError(
    'publish_conflict',
    `${conflicts.join(', ')} changed since ${task.id} began, so nothing was published.`,
    {
      fix: `Move the document away, then run: owl publish ${task.id}. To keep its change, first carry it into the artifact, and have a person take the edit with owl step accept.`,
      details: { task_id: task.id, conflicts },
    },
  );
}
