import { spawn } from 'node:child_process';
import { OwlError } from '../errors.js';

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** Stop reading after this much output. */
  maxBytes?: number;
  /** An open file for git's output, in place of pipes. What git says is lost. */
  output?: number;
}

export interface GitResult {
  status: number | null;
  stdout: string;
  /** All that git and its hooks said, for an error message. */
  said: string;
}

/** Git sets these for its hooks. If Owl is called from one, they would point its own calls at the wrong files. */
const HOOK_VARIABLES = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_PREFIX: undefined,
};

export function tryGit(
  cwd: string,
  args: string[],
  { env, input, maxBytes = Infinity, output }: GitOptions = {},
): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', args, {
      cwd,
      env: { ...process.env, ...HOOK_VARIABLES, OWL_DATABASE_URL: undefined, GIT_OPTIONAL_LOCKS: '0', ...env },
      stdio: output ? ['ignore', output, 'ignore'] : [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      windowsHide: true,
    });
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = '';
    child.stdout?.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      if ((size += chunk.length) > maxBytes) child.stdout?.destroy();
    });
    child.stderr?.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-8000)));
    // Git may exit before it has read its input, and its status then says why.
    child.stdin?.on('error', () => undefined).end(input);
    child.on('error', (error) =>
      reject(
        new OwlError('io_error', `Git could not be started: ${error.message}`, {
          fix: 'Install git, and put it on PATH.',
        }),
      ),
    );
    child.on('close', (status) => {
      const stdout = Buffer.concat(chunks).toString();
      resolve({ status, stdout, said: `${stderr}${stdout.slice(-2000)}`.trim() });
    });
  });
}

export function gitFault(args: string[], { said }: GitResult): OwlError {
  return new OwlError(
    'io_error',
    `git ${args.find((word) => /^[a-z-]+$/.test(word) && word !== '-c') ?? ''} failed: ${said}`,
  );
}

/** Git's output, without its last line break. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const result = await tryGit(cwd, args, options);
  if (result.status !== 0) throw gitFault(args, result);
  return result.stdout.replace(/\n$/, '');
}

/** Git's output for a question that it may answer with a failure. */
export async function askGit(cwd: string, args: string[], options?: GitOptions): Promise<string | undefined> {
  const { status, stdout } = await tryGit(cwd, args, options);
  return status === 0 ? stdout.trim() : undefined;
}

export const splitZ = (output: string): string[] => output.split('\0').filter(Boolean);
export const joinZ = (items: string[]): string => items.map((item) => `${item}\0`).join('');

/** Each file of a commit or tree, by its path: the line of `git ls-tree`, with its mode, type, object and path. */
export async function treeEntries(top: string, source: string, env?: NodeJS.ProcessEnv): Promise<Map<string, string>> {
  const entries = splitZ(await git(top, ['ls-tree', '-r', '-z', source], { env }));
  return new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry]));
}

export const headOf = (cwd: string): Promise<string | undefined> =>
  askGit(cwd, ['rev-parse', '--verify', '--quiet', 'HEAD']);
export const tipOf = (cwd: string, branch: string): Promise<string | undefined> =>
  askGit(cwd, ['rev-parse', '--verify', '--quiet', `refs/heads/${branch}`]);
export const branchOf = (cwd: string): Promise<string | undefined> =>
  askGit(cwd, ['symbolic-ref', '--quiet', 'HEAD']).then((ref) => ref?.replace(/^refs\/heads\//, ''));
export const contains = async (cwd: string, commit: string, ancestor: string): Promise<boolean> =>
  (await askGit(cwd, ['merge-base', '--is-ancestor', ancestor, commit])) !== undefined;
