// A PostgreSQL server of one's own, in a scratch folder and on a socket there, for the tests and the benchmarks.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pg from 'pg';
import { namesIn } from '../src/project/files.js';

const DEBIAN = '/usr/lib/postgresql';

/** The folder with the server's programs, if they are installed. Debian keeps them off the PATH. */
export const postgresPrograms = [
  ...namesIn(DEBIAN).map((version) => join(DEBIAN, version, 'bin')),
  ...(process.env.PATH ?? '').split(delimiter),
].find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name))));

/** The server refuses to run as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export class PostgresServer {
  readonly folder = mkdtempSync(join(tmpdir(), 'owl-pg-'));
  private readonly data = join(this.folder, 'data');
  private readonly options = { ...NOBODY, cwd: this.folder, env: {}, stdio: 'ignore' } as const;
  private process: ChildProcess | undefined;

  /** `settings` are the server's own, such as `fsync=off`. With a `port`, it also listens on 127.0.0.1. */
  constructor(
    private readonly settings: string[] = [],
    private readonly port?: number,
  ) {
    if (!postgresPrograms) throw new Error('PostgreSQL is not installed.');
    if (NOBODY) chownSync(this.folder, NOBODY.uid, NOBODY.gid);
    const args = ['--username=owl', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync', this.data];
    execFileSync(join(postgresPrograms, 'initdb'), args, this.options);
  }

  url(database = 'postgres'): string {
    return `postgres://owl:not-asked-for@/${database}?host=${encodeURIComponent(this.folder)}${this.port ? `&port=${this.port}` : ''}`;
  }

  async query<Row extends object>(text: string, values?: unknown[], database?: string): Promise<Row[]> {
    const client = new pg.Client(this.url(database)).on('error', () => undefined);
    try {
      await client.connect();
      return (await client.query<Row>(text, values)).rows;
    } finally {
      await client.end();
    }
  }

  /** Returns once it answers, which after a kill is once it has recovered. */
  async start(): Promise<this> {
    const settings = [
      ...(this.port ? ['listen_addresses=127.0.0.1', `port=${this.port}`] : ['listen_addresses=']),
      `unix_socket_directories=${this.folder}`,
      'dynamic_shared_memory_type=mmap',
      ...this.settings,
    ];
    const args = ['-D', this.data, ...settings.flatMap((setting) => ['-c', setting])];
    for (const began = Date.now(); ;) {
      // A start that comes too soon after a kill finds the old memory in use, and ends.
      if (!this.isRunning) this.process = spawn(join(postgresPrograms ?? '', 'postgres'), args, this.options);
      try {
        await this.query('SELECT 1');
        return this;
      } catch (error) {
        if (Date.now() - began > 120_000) throw error;
        await setTimeout(50);
      }
    }
  }

  private get isRunning(): boolean {
    return this.process?.exitCode === null && this.process.signalCode === null;
  }

  /** Sends a signal to the server and to each process that it started. */
  signal(name: NodeJS.Signals): void {
    const pid = this.isRunning ? this.process?.pid : undefined;
    if (!pid) return;
    process.kill(pid, 'SIGSTOP');
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    for (const each of [...children.map(Number), pid]) process.kill(each, name);
  }

  private async end(send: () => unknown): Promise<void> {
    if (!this.process || !this.isRunning) return;
    const ended = once(this.process, 'exit');
    send();
    await ended;
  }

  /** As `kill -9` of every process. Linux only. */
  async kill(): Promise<void> {
    await this.end(() => this.signal('SIGKILL'));
    for (const lock of ['data/postmaster.pid', `.s.PGSQL.${this.port ?? 5432}.lock`])
      rmSync(join(this.folder, lock), { force: true });
  }

  async remove(): Promise<void> {
    await this.end(() => ['SIGCONT' as const, 'SIGQUIT' as const].map((name) => this.process?.kill(name)));
    rmSync(this.folder, { recursive: true, force: true });
  }
}
