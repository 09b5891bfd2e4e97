import type { ChildProcess } from 'node:child_process';
import { finished } from 'node:stream/promises';
import { stripVTControlCharacters } from 'node:util';
import { limits } from '../../limits.js';
import { type Ending, runGroup } from '../../system/process-group.js';
import { ceilingReached } from './ceilings.js';
import type { Run } from './context.js';
import type { Launch, Report } from './drivers/driver.js';
import { type AgentLog, Tail } from './log.js';

/** Room for the largest artifact, as JSON. */
const OUTPUT_LENGTH = 2 * limits.artifactBytes;
const STDERR_LENGTH = 1000;
/** A process that has left the agent's group can keep its output open for ever. */
const DRAIN_MS = 1000;

export interface Job extends Omit<Launch, 'args'> {
  label: string;
  cwd: string;
  stdin: string;
  log: AgentLog;
  /** Filled in while the agent works. */
  report: Report;
}

export interface Ended extends Ending {
  /** The end of what it wrote to stderr. */
  stderr: string;
}

/** Reads a built-in host's events, one JSON object a line. */
function eventReader({ agent, spending, stop }: Run, report: Report): (text: string) => void {
  let partial = '';
  return (text) => {
    const lines = text.split('\n');
    lines[0] = partial + (lines[0] ?? '');
    partial = lines.pop() ?? '';
    if (partial.length > OUTPUT_LENGTH) partial = '';
    spending.usd -= report.usd;
    for (const line of lines) {
      try {
        agent.driver?.hear(JSON.parse(line) as never, report);
      } catch {
        // Hosts print notices between their events.
      }
    }
    spending.usd += report.usd;
    if (spending.usd > spending.limits.max_usd) stop.abort(ceilingReached('max_usd', spending.limits.max_usd));
  };
}

/** Runs one agent to its end. */
export async function runAgent(run: Run, job: Job): Promise<Ended> {
  const { agent, progress, spending, redaction } = run;
  const { cwd, log, report } = job;
  const { argv, env } = agent.driver?.command({ ...job, args: agent.args }) ?? {
    argv: [...agent.command, ...agent.args],
  };
  const [stdout, stderr] = [new Tail(OUTPUT_LENGTH), new Tail(STDERR_LENGTH)];
  const hear = agent.driver ? eventReader(run, report) : (text: string) => stdout.add(text);
  // Redacted before anything is cut, since a part of a secret would not be recognised.
  const shown = redaction.stream((text) => {
    log.add(text);
    if (!agent.driver) report.doing = stripVTControlCharacters(text.slice(-200)).trimEnd().split('\n').at(-1);
  });
  const complaints = redaction.stream((text) => {
    log.add(text);
    stderr.add(text);
  });
  let outputs: NonNullable<ChildProcess['stdout']>[] = [];
  const connect = (child: ChildProcess) => {
    // An agent need not read its input.
    child.stdin?.on('error', () => undefined).end(job.stdin);
    outputs = [child.stdout, child.stderr].filter((stream) => stream !== null);
    child.stdout?.setEncoding('utf8').on('data', hear).on('data', shown.add);
    child.stderr?.setEncoding('utf8').on('data', complaints.add);
  };

  let ending: Ending;
  try {
    ending = await progress.during(
      () => [job.label, redaction.text(report.doing ?? '')].filter(Boolean).join(': '),
      () =>
        runGroup(argv, { cwd, env: { ...job.env, ...env, PWD: cwd } }, spending.limits.step_minutes * 60_000, connect),
    );
  } finally {
    const signal = AbortSignal.timeout(DRAIN_MS);
    await Promise.allSettled(outputs.map((stream) => finished(stream, { signal })));
    for (const stream of outputs) stream.destroy();
    shown.end();
    complaints.end();
    log.close();
  }
  if (agent.driver) hear('\n');
  else report.text = stripVTControlCharacters(stdout.text);
  return { ...ending, stderr: stripVTControlCharacters(stderr.text).trim() };
}
