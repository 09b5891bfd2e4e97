import type { Turn } from '../../hosts/run/progress.js';

export const dollars = (usd: number | undefined) => (usd === undefined ? undefined : `$${usd.toFixed(2)}`);

export function turnText({ task_id, step_id, by, outcome, reason, seconds, usd }: Turn): string {
  const facts = [by, `${seconds} s`, dollars(usd)].filter(Boolean).join(', ');
  const why = reason ? `: ${reason.split('\n')[0]?.replace(/\p{Cc}/gu, '') ?? ''}` : '';
  return `${task_id}${step_id ? ` ${step_id}` : ''} (${facts}) ${outcome.replace('_', ' ')}${why}`;
}

export function workerText(worker: { name: string; tasks: Record<string, number>; unpushed?: string }): string[] {
  const tasks = Object.entries(worker.tasks).map(([ending, number]) => `${number} ${ending.replace('_', ' ')}`);
  return [`${worker.name} has ended. Tasks: ${tasks.join(', ')}.`, ...(worker.unpushed ? [worker.unpushed] : [])];
}
