import { isatty } from 'node:tty';
import { OwlError } from '../errors.js';
import { hostAround } from '../hosts/hosts.js';
import { invoke } from '../operations/operation.js';
import type { CheckProgress } from '../operations/session.js';
import { showArgv } from '../workflow/gate.js';
import type { CommandSpec } from './command.js';
import { readInput } from './input.js';
import { print } from './stdout.js';
import { errorText } from './text/error.js';

/** Titles, reasons and outputs are other people's text, and must not steer the terminal. */
const harmless = (text: string) => text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');

export function wantsJson(argv: string[]): boolean {
  return argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
}

export function report(fault: unknown, json: boolean): void {
  const error = OwlError.from(fault);
  if (process.env.OWL_DEBUG) console.error(error.cause ?? error);
  if (json) print(`${JSON.stringify({ ok: false, error })}\n`);
  else process.stderr.write(`${harmless(errorText(error))}\n`);
  process.exitCode = error.exitCode;
}

function showProgress({ argv, elapsedMs, lastLine, ended }: CheckProgress): void {
  const line = harmless(`${showArgv(argv)} (${Math.floor(elapsedMs / 1000)} s) ${lastLine}`).replace(/\s/g, ' ');
  process.stderr.write(`\r\x1b[K${ended ? '' : line.slice(0, (process.stderr.columns || 80) - 1)}`);
}

/** Runs one command, prints its result or error, and sets the exit code. */
export async function execute(id: string, spec: CommandSpec, argv: string[]): Promise<void> {
  const json = wantsJson(argv);
  try {
    const { default: operation } = await spec.load();
    const { input, ...options } = await readInput(id, spec, operation, argv);
    if (id === 'init' && !json && isatty(0) && isatty(1) && !hostAround(process.env))
      input.agent ??= await (await import('./choose-hosts.js')).chooseHosts(options);
    const result = await invoke(operation, input as never, {
      ...options,
      via: hostAround(process.env)?.name ?? (isatty(0) ? 'terminal' : 'cli'),
      onProgress: isatty(2) ? showProgress : undefined,
    });
    const text = json ? JSON.stringify({ ok: true, ...result }) : spec.text(result);
    print(json ? `${text}\n` : spec.raw && !isatty(1) ? text : `${harmless(text).trimEnd()}\n`);
  } catch (error) {
    report(error, json);
  }
}
