import { join } from 'node:path';
import fs from 'fs-extra';
import type { Timed } from './stopwatch.js';
import type { Workspace } from './workspace.js';

/** What the runs of one peer's command at one size may take in all. */
const PEER_BUDGET_MS = 3000;

export interface Trial {
  args: string[];
  env?: NodeJS.ProcessEnv;
  /** Throws unless the command did its work, and puts the project back as it was. */
  settle: (stdout: string) => void;
}

/** One command in one project, and its figures. `prepare` runs before each run, outside the timing. */
export class Case {
  readonly samples: number[] = [];
  timedOut = false;
  megabytes = NaN;

  constructor(
    private readonly workspace: Workspace,
    private readonly prepare: () => Trial | Promise<Trial>,
  ) {}

  get ms(): number {
    const sorted = this.samples.toSorted((a, b) => a - b);
    const middle = (sorted.length - 1) / 2;
    return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
  }

  async run(...nodeFlags: string[]): Promise<Timed> {
    const { args, env, settle } = await this.prepare();
    const run = this.workspace.node([...nodeFlags, ...args], env);
    this.timedOut ||= run.timedOut;
    if (!run.timedOut) settle(run.stdout);
    return run;
  }

  async weigh(): Promise<void> {
    const probe = join(this.workspace.home, 'peak-memory.cjs');
    fs.writeFileSync(probe, 'process.on("exit", () => console.error("%s", process.resourceUsage().maxRSS));\n');
    this.megabytes = (Number((await this.run('--require', probe)).stderr || NaN) * 1024) / 1e6;
  }
}

/** After a round to warm up, runs every case once a round, so that a slow moment falls on all of them alike. */
export async function measure(order: Case[], peers: Set<Case>, runs: number): Promise<void> {
  const strides = new Map<Case, number>();
  for (const each of new Set(order)) {
    const { ms } = await each.run();
    // A slow peer runs in fewer rounds, spread evenly. A very slow one keeps its first time.
    if (!peers.has(each)) strides.set(each, 1);
    else if (ms < PEER_BUDGET_MS) strides.set(each, Math.ceil((ms * runs) / PEER_BUDGET_MS));
    else each.samples.push(ms);
  }
  for (let round = 0; round < runs; round++) {
    console.error(`Round ${round + 1} of ${runs}`);
    for (const each of order) {
      const stride = strides.get(each);
      if (stride && round % stride === 0) each.samples.push((await each.run()).ms);
    }
  }
}
