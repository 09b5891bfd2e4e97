// npm run stress -- [contention] [faults] [clones] [scale] [fleet] [--processes N] [--rounds N] [--kills N] ...
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { clones } from './clones.js';
import { contention } from './contention.js';
import { faults } from './faults.js';
import { fleet } from './fleet.js';
import type { Report } from './sandbox.js';
import { scale } from './scale.js';

const sizes = {
  processes: 32,
  rounds: 100,
  kills: 1000,
  errors: 1000,
  seed: 1,
  each: 50,
  children: 1000,
  runs: 21,
  workers: 32,
  tasks: 1000,
};
const scenarios = new Map<string, (given: typeof sizes) => Promise<Report>>(
  Object.entries({ contention, faults, clones, scale, fleet }),
);

function refuse(message: string): never {
  const flags = Object.entries(sizes).map(([name, size]) => `[--${name} ${size}]`);
  console.error(`${message}\nUsage: npm run stress -- [${[...scenarios.keys()].join('] [')}] ${flags.join(' ')}`);
  process.exit(2);
}

function readArguments() {
  try {
    const options = Object.fromEntries(Object.keys(sizes).map((name) => [name, { type: 'string' as const }]));
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse((error as Error).message);
  }
}

const { values, positionals } = readArguments();
const given = Object.entries(values).map(([name, text = '']): [string, number] =>
  /^[1-9]\d*$/.test(text) ? [name, Number(text)] : refuse(`--${name} takes a positive whole number.`),
);
const chosen = (positionals.length ? positionals : [...scenarios.keys()]).map(
  (name) => [name, scenarios.get(name) ?? refuse(`There is no scenario "${name}".`)] as const,
);

// Operations that run in this process start git with its environment.
Object.assign(process.env, { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' });

console.log(
  `Node ${process.version} on ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model ?? process.arch}.\n`,
);
console.log('| Scenario | Measure | Result |\n| --- | --- | --- |');
const found: string[] = [];
for (const [name, scenario] of chosen) {
  const { figures, violations } = await scenario({ ...sizes, ...Object.fromEntries(given) });
  for (const [measure, result] of [...figures, ['Violations', violations.length]])
    console.log(`| ${name} | ${measure} | ${result} |`);
  found.push(...violations.map((violation) => `- ${name}: ${violation}`));
}
if (found.length > 0) {
  console.log(`\n${found.join('\n')}`);
  process.exitCode = 1;
}
