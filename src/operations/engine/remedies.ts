// What a person can do about stored state that Owl cannot mend, which depends on where it is stored.
import { projectKey } from '../../project/config.js';
import { isWithin } from '../../project/containment.js';
import type { Project } from '../../project/project.js';
import { slotPath } from '../../store/slot-path.js';
import type { Task } from './task.js';

const literal = (text: string) => `'${text.replaceAll("'", "''")}'`;

export function remediesIn({ config }: Project) {
  const onFiles = config.settings.storage.backend === 'filesystem';
  return {
    pin: (hash: string) => (onFiles ? `.owl/machines/${hash}.json` : `row ${hash} of owl_pins`),
    log: onFiles ? 'events.jsonl' : 'rows of owl_events',
    source: onFiles ? 'git' : 'a backup of the database',
    pinSource: onFiles ? 'git or from the clone that made the task' : 'a backup of the database',
    dropRecord: (id: string) =>
      onFiles
        ? "delete the task's task.yaml"
        : `send the SQL UPDATE owl_tasks SET record = '' WHERE project = ${literal(projectKey(config))} AND id = ${literal(id)};`,
  };
}

/** What goes before the advice on drift, where a task's folder holds only copies. `details` are the refusal's. */
export function howToRefetch({ session, stored, workflow }: Task, details: Record<string, unknown> = {}): string {
  const { drift, artifacts = [] } = details as { drift?: { artifact: string }[]; artifacts?: string[] };
  const copies = (drift?.map(({ artifact }) => artifact) ?? artifacts)
    .flatMap((key) => workflow.artifacts.get(key) ?? [])
    .map((slot) => slotPath(session.project.roles, stored, slot))
    .filter((path) => stored.home && isWithin(stored.folder, path));
  return copies.length > 0
    ? `This clone's text differs from the stored one, and was left as it is. To fetch the stored one, move away or delete ${copies.join(', ')}. Otherwise: `
    : '';
}
