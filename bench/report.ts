import { execFileSync } from 'node:child_process';
import os from 'node:os';
import manifest from '../package.json' with { type: 'json' };
import { type Figures, figuresOf, type Row, tasks, times, whole } from './figures.js';
import type { Case } from './measure.js';
import { verdicts } from './targets.js';
import type { Call } from './whole-task.js';

interface Results {
  runs: number;
  peers: { name: string; version: string }[];
  node: Case;
  rows: Row[];
  calls: Call[];
}

function table(head: string[], rows: string[][]): string {
  const rule = head.map((_, column) => (column === 0 ? '---' : '--:'));
  return [head, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function setting({ runs, peers, node }: Results): string {
  const git = execFileSync('git', ['--version'], { encoding: 'utf8' }).trim().replace(' version', '');
  const programs = [{ name: 'Owl', version: manifest.version }, ...peers].map((it) => `${it.name} ${it.version}`);
  return [
    `${os.cpus()[0]?.model ?? os.arch()}, ${os.availableParallelism()} cores, ${whole(os.totalmem() / 2 ** 30)} GB, ${os.type()} ${os.release()}.`,
    `${programs.join(', ')}, Node ${process.versions.node}, ${git}.`,
    `Medians of ${runs} runs; a number in brackets is a slow peer's smaller count of runs.`,
    `Bare Node takes ${node.ms.toFixed(1)} ms and ${whole(node.megabytes)} MB.`,
  ].join('\n');
}

function timings(rows: Figures[], { runs, peers }: Results): string {
  const ms = ({ timedOut, ms, samples }: Case) =>
    `${timedOut ? 'over ' : ''}${whole(ms)}${samples.length < runs ? ` (${samples.length})` : ''}`;
  const columns: [string, (row: Figures) => string][] = [
    ['Command', (row) => row.name],
    ['Owl, ms', (row) => ms(row.owl)],
    ['Times bare Node', (row) => times(row.overNode)],
    ['Times its one-task time', (row) => (row.size === 1 ? '' : times(row.overOneTask))],
    ['MB', (row) => whole(row.owl.megabytes)],
    ...peers.map(({ name }, at): (typeof columns)[number] => [`${name}, ms`, (row) => row.peers.map(ms)[at] ?? '']),
    ['Lead over the faster peer', (row) => times(row.lead)],
  ];
  const filled = columns.filter(([, cell]) => rows.some(cell));
  return table(
    filled.map(([head]) => head),
    rows.map((row) => filled.map(([, cell]) => cell(row))),
  );
}

export function report(results: Results): string {
  const figures = figuresOf(results.rows, results.node);
  const atSize = (size: number) => figures.filter((row) => row.size === size);
  const calls = results.calls.map(({ command, bytes }) => [`\`${command}\``, whole(bytes)]);
  return [
    setting(results),
    ...[...new Set(figures.map(({ size }) => size))].flatMap((size) => [
      `## ${tasks(size)}`,
      timings(atSize(size), results),
    ]),
    '## A whole `feature` task',
    table(['Call', 'Bytes of JSON'], calls),
    '## Targets',
    verdicts(figures, results.calls).join('\n'),
  ].join('\n\n');
}
