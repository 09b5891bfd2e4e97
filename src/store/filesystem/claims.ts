import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../json.js';
import { namesIn, readText, replaceFile } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { findRepository } from '../../project/repository.js';
import type { Claim } from '../store.js';
import { withLock } from './lock.js';

/** Claims lie in git's common directory, where every worktree of a clone sees them. */
export class ClaimFiles {
  private readonly folder: string;

  constructor({ root, roles }: Project) {
    const shared = findRepository(root)?.commonDir;
    this.folder = join(shared ? join(shared, 'owl') : roles.local_state, 'claims');
  }

  read(id: string): Claim | undefined {
    const claim = parseJson(readText(join(this.folder, `${id}.json`)) ?? '') as Claim | undefined;
    return claim?.task_id === id ? claim : undefined;
  }

  all(): Claim[] {
    return namesIn(this.folder).flatMap((name) =>
      name.endsWith('.json') ? (this.read(name.slice(0, -'.json'.length)) ?? []) : [],
    );
  }

  async change(id: string, decide: (present: Claim | undefined) => Claim | undefined): Promise<void> {
    mkdirSync(this.folder, { recursive: true });
    await withLock(join(this.folder, 'lock'), async () => {
      const claim = decide(this.read(id));
      const path = join(this.folder, `${id}.json`);
      if (claim) replaceFile(path, JSON.stringify(claim));
      else rmSync(path, { force: true });
    });
  }
}
