// Holds the database after a fleet's work to what the workers and their agents say that they did.
import type { PostgresServer } from '../postgres-server.js';
import type { Sandbox } from './sandbox.js';

const PAPERWORK = ['started draft', 'submitted draft', 'started answer', 'submitted answer', 'judged answer'];
const LOGS: Record<string, string[]> = {
  paper: ['created', ...PAPERWORK, 'started close', 'submitted close'],
  change: [
    'created',
    ...PAPERWORK,
    'started code',
    'submitted code',
    'started commit',
    'submitted commit',
    'acted commit',
  ],
};

interface Evidence {
  server: PostgresServer;
  origin: Sandbox;
  /** Each task's workflow, by its id. */
  ids: Map<string, string>;
  workers: { name: string; log: string }[];
  /** A line for each agent that was started. */
  starts: string[];
  /** The files on the remote's branch. */
  pushed: string[];
}

function repeatsIn(items: string[]): string[] {
  return items.toSorted().filter((item, at, sorted) => item === sorted[at - 1]);
}

export async function audit({ server, origin, ids, workers, starts, pushed }: Evidence) {
  const rows = await server.query<{ task_id: string; seq: number; body: string }>(
    'SELECT task_id, seq, body FROM owl_events ORDER BY task_id, seq',
  );
  const events = rows.map(({ body, ...row }) => {
    const { id, type, step, by } = JSON.parse(body) as { id: string; type: string; step?: string; by: string };
    return { ...row, id, by, what: [type.split('.')[1], step].filter(Boolean).join(' ') };
  });
  const violations = repeatsIn(events.map(({ id }) => id)).map((id) => `Two events have the id ${id}.`);

  for (const [task, workflow] of ids) {
    const log = events.filter(({ task_id }) => task_id === task);
    const story = log.map(({ what }) => what).join(', ');
    if (story !== LOGS[workflow]?.join(', ')) violations.push(`The log of ${task} is: ${story}.`);
    if (log.some(({ seq }, at) => seq !== at + 1)) violations.push(`The log of ${task} has a gap.`);
    if ((await origin.api.status({ task })).task.status !== 'done') violations.push(`${task} is not done.`);
    if (workflow === 'change' && !pushed.includes(`${task}.txt`)) violations.push(`${task} is not on the remote.`);
    // The first checkout worked on no task, so it has only what the database gives it.
    const signature = `${task} by standin (builder) at ${log.find(({ what }) => what === 'submitted draft')?.by ?? ''}`;
    for (const [artifact, text] of [
      ['draft', `# Draft\n\n${signature}\n`],
      ['answer', `# Answer\n\nTo ${signature}\n`],
    ] as const) {
      const found = await origin.api.readArtifact({ task, artifact }).catch(() => undefined);
      if (found?.body !== text) violations.push(`The ${artifact} of ${task} is not the one that its agent wrote.`);
    }
  }

  const turns = workers.flatMap(({ name, log }) =>
    [...log.matchAll(/^(TASK-\S+) (\w+) \((\w+),/gm)].map(([, task, step, by]) =>
      by === 'judge' ? `${task} judged ${step} by standin (judge) at ${name}` : `${task} submitted ${step} by ${name}`,
    ),
  );
  const answers = events.filter(({ what }) => /^(submitted|judged)/.test(what));
  const logged = new Set(answers.map(({ task_id, what, by }) => `${task_id} ${what} by ${by}`));
  const reported = new Set(turns);
  violations.push(
    ...turns.filter((turn) => !logged.has(turn)).map((turn) => `Reported, and not in the log: ${turn}.`),
    ...[...logged].filter((turn) => !reported.has(turn)).map((turn) => `In the log, and not reported: ${turn}.`),
    ...repeatsIn(turns).map((turn) => `Reported twice: ${turn}.`),
    ...repeatsIn(starts).map((start) => `An agent's work was done twice: ${start}.`),
  );
  await origin.api
    .replay({ all: true })
    .catch((error: unknown) => violations.push(`replay: ${(error as Error).message}`));
  return { events: events.length, turns: turns.length, violations };
}
