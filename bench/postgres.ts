import assert from 'node:assert/strict';
import { join } from 'node:path';
import fs from 'fs-extra';
import { tasks, times, whole } from './figures.js';
import { Case, measure } from './measure.js';
import { owlArgs } from './owl-project.js';
import { postgresProject, type PostgresProject, seed, untidy } from './postgres-seed.js';
import { postgresPrograms, PostgresServer } from './postgres-server.js';

const TARGET = 1.5;

/** Each command with whether the target applies to it. The project gets one more task, which is the one to be chosen. */
async function commandsIn({ workspace, owl }: PostgresProject) {
  const { id } = (await owl.createTask({ title: 'Limit requests', priority: 1 })).task;
  const command = (line: string | (() => Promise<string>), expected: string, prepare?: () => unknown) =>
    new Case(workspace, async () => {
      await prepare?.();
      const settle = (stdout: string) => assert.ok(stdout.includes(expected), stdout);
      return { args: owlArgs(typeof line === 'string' ? line : await line()), settle };
    });
  const offer = `"kind":"dispatch_step","task_id":"${id}"`;
  const use = () => owl.useTask({ task: id });
  const forgetCurrent = () => fs.removeSync(workspace.path('.owl/local/current.yaml'));
  const release = () => owl.releaseTask({ task: id, force: true });
  let latest = '';
  const completion = async () => {
    await release();
    latest = (await owl.createTask({ title: 'Limit uploads', workflow: 'job', start: true })).task.id;
    return `step complete ${latest} work`;
  };
  return [
    ['`status`', true, command(`status ${id}`, offer)],
    ['`next`, named', true, command(`next ${id}`, offer)],
    ['`next`, current', true, command('next', offer, use)],
    ['`next`, choosing a task', true, command('next', offer, forgetCurrent)],
    ['`task claim --next`', true, command('task claim --next', offer)],
    ['`step complete`', false, command(completion, '"status":"awaiting_approval"')],
    ['`task create`', false, command('task create --title Work', '"title":"Work"')],
    ['`task dep add`', false, command(async () => `task dep add ${latest} --on ${id}`, '"changed":true')],
    ['`task list`', false, command('task list', '"total":')],
    ['`task list`, after a vacuum', false, command('task list', '"total":')],
  ] as const;
}

/** Whole processes on a private server, in a project of one task and in a large one. Returns a section of Markdown. */
export async function postgresReport(folder: string, runs: number, size = 100_000): Promise<string> {
  if (!postgresPrograms) return '## PostgreSQL\n\nSkipped, since PostgreSQL is not installed.';
  const server = new PostgresServer();
  try {
    await server.start();
    // Each has a database to itself, so that the small project does not pay for the large one.
    await server.query('CREATE DATABASE small');
    const one = await commandsIn(await postgresProject(join(folder, 'small'), server.url('small')));
    const large = await postgresProject(join(folder, 'large'), server.url());
    console.error(`Making a project of ${tasks(size)} on PostgreSQL`);
    await seed(large, size - 1, untidy);
    const many = await commandsIn(large);
    const order = one.flatMap(([, , small], at) => [small, many[at]?.[2] ?? small]);
    await measure(order.slice(0, -2), new Set(), runs);
    // The server does this by itself within minutes, and can then count from an index alone.
    for (const database of ['small', 'postgres']) await server.query('VACUUM ANALYZE', [], database);
    await measure(order.slice(-2), new Set(), runs);

    const [{ server_version = '' } = {}] = await server.query<{ server_version?: string }>('SHOW server_version');
    return [
      '## PostgreSQL\n',
      `Server ${server_version} on a local socket, with its default settings. The large project mixes open, blocked, waiting, done and archived tasks and families. Each round adds two tasks to both projects.\n`,
      `| Command | ms at ${tasks(1)} | ms at ${tasks(size)} | Ratio | Target of ${TARGET}x |`,
      '| --- | --: | --: | --: | --: |',
      ...one.map(([name, hasTarget, { ms }], at) => {
        const grown = many[at]?.[2].ms ?? NaN;
        const verdict = hasTarget ? (grown <= TARGET * ms ? 'met' : 'missed') : '';
        return `| ${name} | ${whole(ms)} | ${whole(grown)} | ${times(grown / ms)} | ${verdict} |`;
      }),
    ].join('\n');
  } finally {
    await server.remove();
  }
}
