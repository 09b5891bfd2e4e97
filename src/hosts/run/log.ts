import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inside } from '../../project/containment.js';
import { namesIn, removeFile } from '../../project/files.js';
import { ensurePrivateFolder, type Project } from '../../project/project.js';

const HEAD_LENGTH = 256 * 1024;
const TAIL_LENGTH = 256 * 1024;
const LOGS_KEPT = 100;

export function runFolder({ roles }: Project, name: string): string {
  const folder = inside(ensurePrivateFolder(roles.local_state), join('run', name));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** The end of a text that may be of any length. */
export class Tail {
  private kept = '';
  length = 0;

  constructor(private readonly limit: number) {}

  add(text: string): void {
    this.length += text.length;
    this.kept += text;
    if (this.kept.length > 2 * this.limit) this.kept = this.text;
  }

  get text(): string {
    return this.kept.slice(-this.limit);
  }
}

/** One agent's output. Its start is written as it comes, and its end when it closes. */
export class AgentLog {
  readonly path: string;
  private room = HEAD_LENGTH;
  private readonly tail = new Tail(TAIL_LENGTH);

  constructor(project: Project, name: string) {
    const folder = runFolder(project, 'logs');
    for (const old of namesIn(folder)
      .sort()
      .slice(0, 1 - LOGS_KEPT))
      removeFile(join(folder, old));
    this.path = inside(folder, `${new Date().toISOString().replace(/[-:.]/g, '')}-${name}.log`);
    writeFileSync(this.path, '', { mode: 0o600 });
  }

  add(text: string): void {
    const head = text.slice(0, this.room);
    this.room -= head.length;
    this.append(head);
    this.tail.add(text.slice(head.length));
  }

  close(): void {
    this.append(`${this.tail.length > TAIL_LENGTH ? '\n[output left out]\n' : ''}${this.tail.text}`);
  }

  private append(text: string): void {
    try {
      if (text) appendFileSync(this.path, text, { mode: 0o600 });
    } catch {
      // An agent that runs `git clean -x` takes its own log away. Its work counts all the same.
    }
  }
}
