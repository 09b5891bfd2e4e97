import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../json.js';
import { namesIn, readText, removeFile, replaceFile } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import type { Claim, Lease } from '../store.js';
import { withLock } from './lock.js';

/** A folder in git's common directory, where every worktree of a clone sees it. */
export function sharedFolder({ root, roles }: Project, name: string): string {
  const shared = findRepository(root)?.commonDir;
  return join(shared ? join(shared, 'owl') : roles.local_state, name);
}

export class ClaimFiles {
  private readonly folder: string;

  constructor(project: Project) {
    this.folder = sharedFolder(project, 'claims');
  }

  read(id: string): Claim | undefined {
    const claim = parseJson(readText(join(this.folder, `${id}.json`)) ?? '') as Claim | undefined;
    return claim?.task_id === id ? { ...claim, is_live: Date.parse(claim.expires_at) > Date.now() } : undefined;
  }

  all(): Claim[] {
    return namesIn(this.folder).flatMap((name) =>
      name.endsWith('.json') ? (this.read(name.slice(0, -'.json'.length)) ?? []) : [],
    );
  }

  /** Sets a claim as another store had it, with the time at which it runs out. */
  put(task_id: string, claim: Claim | undefined): Promise<void> {
    return this.locked(() => this.write(task_id, claim));
  }

  private locked<T>(work: () => T): Promise<T> {
    mkdirSync(this.folder, { recursive: true });
    return withLock(join(this.folder, 'lock'), async () => work());
  }

  private write(task_id: string, claim: Claim | undefined): void {
    const path = join(this.folder, `${task_id}.json`);
    if (claim) replaceFile(path, JSON.stringify(claim, ['task_id', 'token_hash', 'by', 'ttl_seconds', 'expires_at']));
    else removeFile(path);
  }

  change(task_id: string, decide: (present: Claim | undefined) => Lease | undefined): Promise<Claim | undefined> {
    return this.locked(() => {
      const present = this.read(task_id);
      const lease = decide(present);
      if (!lease) this.write(task_id, undefined);
      if (!lease || lease === present) return lease && present;
      const { token_hash, by, ttl_seconds } = lease;
      const expires_at = new Date(Date.now() + ttl_seconds * 1000).toISOString();
      const claim = { task_id, token_hash, by, ttl_seconds, expires_at, is_live: true };
      this.write(task_id, claim);
      return claim;
    });
  }
}
