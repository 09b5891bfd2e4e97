// npm run bench -- [--sizes 1,1000,10000] [--runs 11] [--no-peers]
// The report goes to stdout as Markdown, and progress to stderr.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import fs from 'fs-extra';
import { type Row, tasks } from './figures.js';
import { Case, measure } from './measure.js';
import { owlCommands } from './owl-cases.js';
import { install, peers as allPeers } from './peers.js';
import { report } from './report.js';
import { wholeTask } from './whole-task.js';
import { Workspace } from './workspace.js';
import { mcpReport } from './mcp.js';
import { postgresReport } from './postgres.js';
import { replayReport } from './replay.js';
import { searchReport } from './search.js';

const { values } = parseArgs({
  options: {
    sizes: { type: 'string', default: '1,1000,10000' },
    runs: { type: 'string', default: '11' },
    'no-peers': { type: 'boolean' },
  },
});
const sizes = new Set(values.sizes.split(',').map(Number));
const runs = Number(values.runs);
if (![...sizes, runs].every((count) => Number.isInteger(count) && count > 0)) {
  console.error('--sizes and --runs take whole numbers above 0, as in: --sizes 1,1000 --runs 5');
  process.exit(1);
}

const cache = fileURLToPath(new URL('../.cache/bench', import.meta.url));
const peers = (values['no-peers'] ? [] : allPeers).map((peer) => ({ ...peer, installed: install(peer, cache) }));
const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'owl-bench-')));
try {
  const calls = await wholeTask(join(scratch, 'task'));

  const bare = new Workspace(join(scratch, 'node'));
  bare.write('empty.cjs', '');
  const node = new Case(bare, () => ({ args: ['empty.cjs'], settle: () => undefined }));

  const rows: Row[] = [];
  for (const size of sizes) {
    console.error(`Making projects of ${tasks(size)}`);
    const theirs = peers.map(({ name, cases, installed }) => cases(installed, join(scratch, `${name}-${size}`), size));
    for (const command of await owlCommands(join(scratch, `owl-${size}`), size))
      rows.push({ ...command, size, peers: theirs.map((cases) => cases[command.job]) });
  }

  // A command's sizes run side by side, and bare Node runs before each command.
  const order = [...new Set(rows.map(({ name }) => name))].flatMap((name) => {
    const same = rows.filter((row) => row.name === name);
    return [node, ...same.map(({ owl }) => owl), ...same.flatMap((row) => row.peers)];
  });
  const once = order.filter((each, position) => each === node || order.indexOf(each) === position);
  await measure(once, new Set(rows.flatMap((row) => row.peers)), runs);
  for (const each of [node, ...rows.map(({ owl }) => owl)]) await each.weigh();

  console.log(report({ runs, peers, node, rows, calls }));
  console.log(`\n${await mcpReport(join(scratch, 'mcp'), runs)}`);
  console.log(`\n${await searchReport(join(scratch, 'search'), runs, Math.max(...sizes))}`);
  console.log(`\n${await replayReport(join(scratch, 'replay'), runs)}`);
  console.log(`\n${await postgresReport(join(scratch, 'postgres'), runs)}`);
} finally {
  fs.removeSync(scratch);
}
