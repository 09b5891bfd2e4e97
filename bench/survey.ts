// Times every operation through every front, on a new project and on a large, untidy one. It needs Linux.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { times, whole } from './figures.js';
import { siteIn } from './survey/build.js';
import { board, cli, type Cost, type Front, fronts } from './survey/fronts.js';
import { type Probe, probes, UNSURVEYED } from './survey/probes.js';
import type { Site } from './survey/site.js';

const { values: options } = parseArgs({
  options: {
    /** A pattern for the rows to time, such as "^CLI task list". */
    filter: { type: 'string', default: '' },
    /** A folder in which the large project is built and left, or found. */
    keep: { type: 'string' },
    /** Also time a project of a tenth of the size. */
    growth: { type: 'boolean' },
  },
});

const operationOf = (command: string) => cli.operations.get(command) ?? board.operations.get(command);

/** A front's name for a probe's operation. Two commands may share one, and the MCP card is `next` without `start`. */
function namesOf({ operations }: Front, command: string): string[] {
  const { summary } = operationOf(command) ?? {};
  const names = [...operations].flatMap(([name, operation]) => (operation.summary === summary ? [name] : []));
  return names.includes(command) ? [command] : names;
}

const rows = probes.flatMap((probe) =>
  fronts.flatMap((front) =>
    namesOf(front, probe.command).map((name) => ({ probe, front, name, costs: new Map<string, Cost>() })),
  ),
);
type Row = (typeof rows)[number];

const titleOf = ({ front, name, probe }: Row) => `${front.title} ${name} ${probe.note}`.trim();

for (const front of fronts) {
  const covered = [...probes.map(({ command }) => command), ...Object.keys(UNSURVEYED)];
  const names = new Set(covered.flatMap((command) => namesOf(front, command)));
  const lacking = [...front.operations.keys()].filter((name) => !names.has(name));
  if (lacking.length > 0) throw new Error(`The survey has no probe for: ${front.title} ${lacking.join(', ')}.`);
}

function check(title: string, { refusal }: Probe, error?: { code: string; message: string }): void {
  if (!error || error.code === refusal) return;
  console.error(`${title} failed with ${error.code}: ${error.message}`);
  process.exitCode = 1;
}

async function survey(size: string, site: Site, chosen: Row[]): Promise<void> {
  // The caches that any earlier command would have left.
  await site.owl.listTasks();
  await site.owl.search({ query: 'invoice' });
  const connections = new Map(await Promise.all(fronts.map(async (front) => [front, await front.open(site)] as const)));
  try {
    for (const row of chosen) {
      const call = async () => connections.get(row.front)?.call(row.name, await row.probe.prepare(site));
      // A command's first run fills V8's code cache, which all the projects share.
      if (size === 'new' && row.front === cli) await call();
      const cost = await call();
      check(`${titleOf(row)} (${size})`, row.probe, cost?.error);
      if (cost) row.costs.set(size, cost);
      if (cost && cost.ms > 1000)
        console.error(`${titleOf(row)} (${size}): ${whole(cost.ms)} ms, ${whole(cost.cpu)} of CPU`);
    }
  } finally {
    for (const connection of connections.values()) await connection.close();
  }
}

function tableOf(timed: Row[], sizes: string[]): string {
  const of = ({ costs }: Row, size: string, figure: keyof Cost) => costs.get(size)?.[figure] ?? NaN;
  const columns: [string, (row: Row) => string][] = [
    ...sizes.map((size): (typeof columns)[number] => [`${size}, ms`, (row) => whole(of(row, size, 'ms'))]),
    ['large, CPU ms', (row) => whole(of(row, 'large', 'cpu'))],
    ...sizes.map((size): (typeof columns)[number] => [`${size}, MB`, (row) => whole(of(row, size, 'megabytes'))]),
  ];
  if (options.growth) columns.push(['growth', (row) => times(of(row, 'large', 'ms') / of(row, 'tenth', 'ms'))]);
  return [
    ['Front', 'Operation', 'Case', ...columns.map(([heading]) => heading)],
    ['---', '---', '---', ...columns.map(() => '--:')],
    ...timed
      .toSorted((a, b) => of(b, 'large', 'ms') - of(a, 'large', 'ms'))
      .map((row) => [row.front.title, `\`${row.name}\``, row.probe.note, ...columns.map(([, cell]) => cell(row))]),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

const chosen = rows.filter((row) => new RegExp(options.filter, 'i').test(titleOf(row)));
const scales = { new: 0, ...(options.growth && { tenth: 0.1 }), large: 1 };
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'owl-survey-')));
try {
  for (const [size, scale] of Object.entries(scales)) {
    console.error(`The ${size} project`);
    const site = await siteIn(size === 'large' && options.keep ? resolve(options.keep) : join(scratch, size), scale);
    site.env.XDG_CACHE_HOME = join(scratch, 'cache');
    await survey(size, site, chosen);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
const timed = chosen.filter(({ costs }) => costs.has('large'));
const left = Object.entries(UNSURVEYED).map(([command, why]) => `\`${command}\` (${why})`);
console.log(`${tableOf(timed, Object.keys(scales))}\n\nNot timed: ${left.join(', ')}.`);
