// What a person is to decide, as the plain text of a host's form.
import { resolve } from 'node:path';
import type { ResultOf } from '../operations/operation.js';
import type matter from '../operations/oversight/matter.js';

type Matter = ResultOf<typeof matter>;

const SHOWN = 30;

/** An agent wrote much of this text. Indented and without control characters, it cannot pass for Owl's own. */
function entry(label: string, value: string | string[] | undefined): string[] {
  const all = [value ?? []].flat();
  const shown = all.length > SHOWN ? [...all.slice(0, SHOWN), `and ${all.length - SHOWN} more`] : all;
  const lines = shown.flatMap((text) => text.split(/\r\n|[\n\r\u2028\u2029]/));
  return lines.length ? [`${label}:`, ...lines.map((line) => `  ${line.replace(/[\p{Cc}\p{Bidi_C}]/gu, ' ')}`)] : [];
}

function groundsText(root: string, waiting: NonNullable<Matter['waiting']>): string[] {
  const { why, gates, failure, doubt, outside, checks, artifacts, edited, code } = waiting;
  const results = gates.map(({ gate, result }) => (result ? `${gate}: ${result}` : gate));
  const paths = artifacts.map(({ path, fault }) => fault ?? resolve(root, path));
  const leftOut = code.commit?.left_out.map(({ path, reason }) => `${path}: ${reason}`);
  return [
    ...entry('Where it stands', why),
    ...entry('Gates', results),
    ...entry('Last failure', failure && !why.includes(failure.message) ? failure.message : []),
    ...entry("The judge's findings", failure?.findings ?? doubt?.findings),
    ...entry("Changed outside the step's scope", outside),
    ...entry('Checks that the config has changed', checks),
    ...entry('Artifacts', paths),
    ...entry('Edited since they were handed in', edited),
    ...entry('The code cannot be shown', code.fault?.message),
    ...entry('Commit message', code.commit?.message),
    ...entry('Files to commit', code.commit?.paths),
    ...entry('Left out of the commit', leftOut),
  ];
}

export function accountOf({ task_id, step_id, title, root, waiting }: Matter, proposal: string, reason?: string) {
  return [
    `Owl asks you to decide on step ${step_id} of ${task_id}.`,
    ...entry('Task', title),
    ...(waiting ? groundsText(root, waiting) : []),
    ...entry(`The agent proposes "${proposal}", with a reason that yours would replace`, reason),
  ].join('\n');
}
