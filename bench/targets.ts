import { type Figures, tasks, times, whole } from './figures.js';
import type { Call } from './whole-task.js';

interface Target {
  about: string;
  kinds: Figures['kind'][];
  /** The default is every size that was run. */
  size?: number;
  figure: (row: Figures) => number | undefined;
  meets: (figure: number) => boolean;
  show: (figure: number) => string;
}

const overNode = (limit: number) => ({
  about: `at most ${limit}x bare Node`,
  figure: (row: Figures) => row.overNode,
  meets: (figure: number) => figure <= limit,
  show: times,
});
const growth = (limit: number) => ({
  ...overNode(limit),
  about: `within ${limit}x of their one-task time`,
  figure: (row: Figures) => row.overOneTask,
});
const lead = (limit: number) => ({
  about: `at least ${limit}x faster than the faster peer`,
  figure: (row: Figures) => row.lead,
  meets: (figure: number) => figure >= limit,
  show: times,
});
const memory = (limit: number) => ({
  about: `under ${limit} MB`,
  figure: (row: Figures) => row.owl.megabytes,
  meets: (figure: number) => figure < limit,
  show: (figure: number) => `${whole(figure)} MB`,
});

const targets: [string, Target][] = [
  ['`status`, `next`, `step show`', { kinds: ['read'], size: 1, ...overNode(2.75) }],
  ['`task create`, `step complete`', { kinds: ['write'], size: 1, ...overNode(3.5) }],
  ['Commands on one task', { kinds: ['read', 'write'], ...memory(100) }],
  ['Commands on one task', { kinds: ['read', 'write'], size: 10_000, ...growth(1.2) }],
  ['Listing and choosing', { kinds: ['scan'], size: 1000, ...overNode(4) }],
  ['Listing and choosing', { kinds: ['scan'], size: 10_000, ...overNode(10) }],
  ['Listing and choosing', { kinds: ['scan'], ...memory(200) }],
  ['Every command', { kinds: ['read', 'write', 'scan'], size: 1, ...lead(3) }],
  ['Every command', { kinds: ['read', 'write', 'scan'], size: 1000, ...lead(4) }],
  ['The first run', { kinds: ['first', 'cold'], size: 1, ...lead(3) }],
];

function verdict(subject: string, { about, kinds, size, figure, meets, show }: Target, rows: Figures[]): string {
  const target = `${subject}${size ? ` at ${tasks(size)}` : ''}: ${about}`;
  const found = rows.flatMap((row) => {
    const value = kinds.includes(row.kind) && (size ?? row.size) === row.size ? figure(row) : undefined;
    return value === undefined ? [] : [{ name: size ? row.name : `${row.name} at ${tasks(row.size)}`, value }];
  });
  if (found.length === 0) return `- Not measured. ${target}.`;
  const missed = found.filter(({ value }) => !meets(value)).map(({ name, value }) => `${name} ${show(value)}`);
  if (missed.length > 0) return `- **Missed.** ${target} (${missed.join('; ')}).`;
  const values = found.map(({ value }) => value);
  return `- Met. ${target} (${[...new Set([Math.min(...values), Math.max(...values)].map(show))].join(' to ')}).`;
}

export function verdicts(rows: Figures[], calls: Call[]): string[] {
  const bytes = calls.reduce((sum, call) => sum + call.bytes, 0);
  const mark = (isMet: boolean) => (isMet ? 'Met.' : '**Missed.**');
  return [
    ...targets.map(([subject, target]) => verdict(subject, target, rows)),
    `- ${mark(calls.length <= 14)} A whole task: at most 14 calls (${calls.length}).`,
    `- ${mark(bytes <= 20_000)} A whole task: at most 20 KB of output (${whole(bytes)} bytes).`,
  ];
}
