// What a person can do about stored state that Owl cannot mend, which depends on where it is stored.
import type { Project } from '../../project/project.js';

const literal = (text: string) => `'${text.replaceAll("'", "''")}'`;

export function remediesIn({ config: { project, settings } }: Project) {
  const onFiles = settings.storage.backend === 'filesystem';
  return {
    pin: (hash: string) => (onFiles ? `.owl/machines/${hash}.json` : `row ${hash} of owl_pins`),
    log: onFiles ? 'events.jsonl' : 'rows of owl_events',
    source: onFiles ? 'git' : 'a backup of the database',
    pinSource: onFiles ? 'git or from the clone that made the task' : 'a backup of the database',
    dropRecord: (id: string) =>
      onFiles
        ? "delete the task's task.yaml"
        : `send the SQL UPDATE owl_tasks SET record = '' WHERE project = ${literal(project.key ?? project.id ?? '')} AND id = ${literal(id)};`,
  };
}
