import { hash, randomBytes } from 'node:crypto';
import { userInfo } from 'node:os';
import type { TaskEvent } from '../machine/state.js';
import { findRoot, openProject, type Project } from '../project/project.js';
import { openStore } from '../store/open.js';
import type { TaskStore } from '../store/store.js';

export interface CheckProgress {
  argv: string[];
  elapsedMs: number;
  lastLine: string;
  ended?: true;
}

export interface SessionOptions {
  /** Where the search for the project starts. The default is the process's own folder. */
  cwd?: string;
  /** The project's folder, in place of a search. */
  root?: string;
  /** The token of a claim. The default is OWL_TOKEN. */
  token?: string;
  env?: NodeJS.ProcessEnv;
  /** Who acts, for the log. The default is OWL_ACTOR, or else the user's login name. */
  by?: string;
  /** Through what, for the log. */
  via?: string;
  onProgress?: (progress: CheckProgress) => void;
}

/** What one call of an operation works with. */
export class Session {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly token: string | undefined;
  /** Whether an earlier try of this call lost its reply, and so may have taken effect. */
  isRetry = false;
  private drawn: string | undefined;
  private login: string | undefined;
  private tasks: TaskStore | undefined;

  constructor(
    readonly options: SessionOptions,
    /** A person's decision is not held up by an agent's claim. */
    readonly isDecision: boolean,
    private opened?: Project,
  ) {
    this.cwd = options.cwd ?? process.cwd();
    this.env = options.env ?? process.env;
    this.token = (options.token ?? this.env.OWL_TOKEN) || undefined;
  }

  get root(): string {
    return this.opened?.root ?? findRoot(this.cwd, this.options.root);
  }

  get project(): Project {
    return (this.opened ??= openProject(this.root));
  }

  get store(): TaskStore {
    return (this.tasks ??= openStore(this.project, this.env));
  }

  get seed(): string {
    return (this.drawn ??= randomBytes(16).toString('hex'));
  }

  /** Goes on from an earlier try, with the seed that it had. */
  retry(seed: string): void {
    this.drawn = seed;
    this.isRetry = true;
  }

  /** Random bytes for an id or a token. A retry gets the same ones for the same purpose, and so recognises its own work. */
  unique(purpose: string): Buffer {
    return hash('sha256', this.seed + purpose, 'buffer');
  }

  stamp(): Pick<TaskEvent, 'at' | 'by' | 'via'> {
    const { OWL_ACTOR, USER, USERNAME, LOGNAME } = this.env;
    const by = [this.options.by, OWL_ACTOR, USER, USERNAME, LOGNAME].find(Boolean) ?? (this.login ??= loginName());
    return { at: new Date().toISOString(), by, via: this.options.via ?? 'library' };
  }
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return 'unknown';
  }
}
