import type { Case } from './measure.js';
import type { OwlCommand } from './owl-cases.js';

export interface Row extends OwlCommand {
  size: number;
  peers: Case[];
}

/** A ratio whose other side was not measured is undefined. */
export interface Figures extends Row {
  overNode: number;
  overOneTask: number | undefined;
  /** How many times as long the faster peer takes. */
  lead: number | undefined;
}

export function figuresOf(rows: Row[], node: Case): Figures[] {
  return rows.map((row) => {
    const alone = rows.find(({ name, size }) => name === row.name && size === 1);
    return {
      ...row,
      overNode: row.owl.ms / node.ms,
      overOneTask: alone && row.owl.ms / alone.owl.ms,
      lead: row.peers.length > 0 ? Math.min(...row.peers.map(({ ms }) => ms)) / row.owl.ms : undefined,
    };
  });
}

export const whole = (value: number) => Math.round(value).toLocaleString('en-US');
export const times = (ratio: number | undefined) => (ratio === undefined ? '' : `${ratio.toFixed(2)}x`);
export const tasks = (size: number) => (size === 1 ? '1 task' : `${whole(size)} tasks`);
