import { hash } from 'node:crypto';
import { closeSync, openSync, existsSync, mkdirSync, readFileSync, renameSync, statSync, utimesSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { hashText } from '../hash.js';
import type { Tree } from '../machine/state.js';
import { ifPossible, namesIn, removeFile } from '../project/files.js';
import type { Repository } from '../project/repository.js';
import { askGit, git, gitFault, headOf, splitZ, treeEntries, tryGit } from './git.js';
import { indexEquals, QUICK, stageCommit, stageTexts, withScratchIndex } from './scratch-index.js';
import { TreeMemos } from './tree-memos.js';

type IndexEnv = NodeJS.ProcessEnv & { GIT_INDEX_FILE: string };

/**
 * Hashes and compares states of a checkout, as git sees it but without Owl's own files. It writes nothing into `.git`:
 * agents' sandboxes may keep that read-only, and untracked files do not belong there.
 */
export class WorkingTree {
  /** Points git at the private objects. */
  readonly env: NodeJS.ProcessEnv;
  readonly memos: TreeMemos;

  /** `state` holds git pathspecs for Owl's files. `cache` is a private folder. */
  constructor(
    readonly repository: Repository,
    private readonly state: string[],
    readonly cache: string,
  ) {
    const objects = join(repository.commonDir, 'objects');
    mkdirSync(join(cache, 'objects'), { recursive: true });
    this.memos = new TreeMemos(cache);
    this.env = {
      GIT_OBJECT_DIRECTORY: join(cache, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: objects.includes(delimiter) ? JSON.stringify(objects) : objects,
    };
  }

  /** The tree as it is, or as it would be with `texts` written. Undefined if git ignores the whole project. */
  async snapshot(texts = new Map<string, string>()): Promise<Tree | undefined> {
    const base = await this.base();
    return withScratchIndex(this.cache, base.index, async (index) => {
      // Another process has just replaced the base.
      const copy = statSync(index, { throwIfNoEntry: false });
      if (!copy) return this.snapshot(texts);
      const env = { ...this.env, GIT_INDEX_FILE: index };
      const hasChanged = await this.addAll(env);
      await stageTexts(this.repository, texts, env);
      const isQuiet = !hasChanged && texts.size === 0;
      const isRewritten = statSync(index).ino !== copy.ino;
      // Git adds an empty file without a word if it was intended to be added.
      const isBase = isQuiet && !(isRewritten && base.mayIntend);
      const hash = isBase ? base.hash : await this.writeUnlessKnown(env);
      // Git has read the files whose times it did not trust, and found them unchanged. It need not read them again.
      if (isQuiet && isRewritten && hash === base.hash)
        ifPossible(() => {
          // It trusts the times that are older than its index, and a file may have been edited since it began.
          utimesSync(index, copy.atime, Math.floor(copy.ctimeMs) / 1000);
          renameSync(index, base.index);
        });
      return hash ? { hash, head: base.head } : undefined;
    });
  }

  /** Returns whether git named a file that differed from the index. */
  private async addAll(env: IndexEnv): Promise<boolean> {
    const paths = ['.', ...this.state.map((path) => `:(exclude)${path}`)];
    // Status 1 is for paths that git passed over, such as an ignored folder or a nested repository with no commit.
    return (await this.onIndex(['add', '--all', '--verbose', '--ignore-errors', '--', ...paths], env, 1)) !== '';
  }

  /** Most commands find the tree as the last one left it. Equal indexes have equal trees, which saves starting git again. */
  private async writeUnlessKnown(env: IndexEnv): Promise<string | undefined> {
    const key = hashText(this.repository.prefix + hash('sha256', readFileSync(env.GIT_INDEX_FILE)));
    const known = this.memos.get(key);
    if (known) return known;
    const written = await this.write(env);
    return written && this.memos.set(key, written);
  }

  /** Undefined where the index has nothing in the project's folder. */
  private async write(env: IndexEnv): Promise<string | undefined> {
    const { prefix } = this.repository;
    const args = prefix ? ['write-tree', `--prefix=${prefix}`] : ['write-tree'];
    return (await this.onIndex(args, env, prefix ? 128 : 0)).trim() || undefined;
  }

  /** Git's output, by way of a file, since pipes cost a command three milliseconds. Only a failure is run with them. */
  private async onIndex(command: string[], env: IndexEnv, harmless: number): Promise<string> {
    const { folder } = this.repository;
    const [args, spool] = [[...QUICK, ...command], `${env.GIT_INDEX_FILE}.out`];
    const output = openSync(spool, 'wx');
    try {
      const { status } = await tryGit(folder, args, { env, output });
      if (status !== 0 && status !== harmless) throw gitFault(args, await tryGit(folder, args, { env }));
      return readFileSync(spool, 'utf8');
    } finally {
      closeSync(output);
      removeFile(spool);
    }
  }

  private async dropState(env: NodeJS.ProcessEnv): Promise<void> {
    const { folder } = this.repository;
    await git(
      folder,
      [...QUICK, 'rm', '-r', '--cached', '--force', '--quiet', '--ignore-unmatch', '--', ...this.state],
      { env },
    );
  }

  /** The user's index without Owl's files, kept until that index or HEAD changes. With it, many tasks cost nothing. */
  private async base(): Promise<{ index: string; hash?: string; head?: string; mayIntend: boolean }> {
    const { folder, gitDir } = this.repository;
    const stamps = ['index', 'HEAD', 'logs/HEAD', 'reftable/tables.list'].map((name) => {
      const stats = statSync(join(gitDir, name), { throwIfNoEntry: false });
      return [stats?.ino, stats?.size, stats?.ctimeMs];
    });
    const checkout = `base-${hashText(folder)}-`;
    const key = `${checkout}${hashText(JSON.stringify([stamps, this.state]))}`;
    const earlier = namesIn(this.cache).filter((name) => name.startsWith(checkout));
    const name =
      earlier.find((candidate) => candidate.startsWith(key)) ??
      (await withScratchIndex(this.cache, join(gitDir, 'index'), async (index) => {
        const env = { ...this.env, GIT_INDEX_FILE: index };
        const written = async () => {
          await (existsSync(index) ? this.dropState(env) : git(folder, [...QUICK, 'read-tree', '--empty'], { env }));
          // An index with a merge conflict has no tree. The next `git add` then reports its paths.
          return this.write(env).catch(() => undefined);
        };
        const [head, hash] = await Promise.all([headOf(folder), written()]);
        const version = readFileSync(index).readUInt32BE('DIRC'.length);
        const made = `${key}.${hash ?? ''}.${head ?? ''}.${version}`;
        renameSync(index, join(this.cache, made));
        for (const old of earlier) removeFile(join(this.cache, old));
        return made;
      }));
    const [, hash, head, version] = name.split('.');
    // Version 2 of the index, the usual one, has no mark for an intent to add.
    return {
      index: join(this.cache, name),
      hash: hash || undefined,
      head: head || undefined,
      mayIntend: version !== '2',
    };
  }

  /** The tree of a commit, or the empty tree. */
  async ofCommit(commit: string | undefined): Promise<string> {
    const { folder, prefix } = this.repository;
    const key = hashText(JSON.stringify([commit, prefix, this.state]));
    const known = this.memos.get(key);
    if (known) return known;
    const hash = commit && (await this.fromBase(commit));
    // A commit that this clone lacks may yet be fetched.
    return hash ? this.memos.set(key, hash) : git(folder, ['mktree'], { env: this.env, input: '' });
  }

  /** Most commits differ little from the user's index, if at all. */
  private async fromBase(commit: string): Promise<string | undefined> {
    const { folder } = this.repository;
    const base = await this.base();
    if ((await indexEquals(folder, commit)) && (await this.base()).index === base.index) return base.hash;
    return withScratchIndex(this.cache, base.index, async (index) => {
      const env = { ...this.env, GIT_INDEX_FILE: index };
      const paths = [':/', ...this.state.map((path) => `:(exclude)${path}`)];
      return (await stageCommit(folder, commit, paths, env)) ? this.write(env) : undefined;
    });
  }

  /** The tree of the commit that is checked out. */
  async head(): Promise<Tree> {
    return { hash: await this.ofCommit(await headOf(this.repository.folder)) };
  }

  /** A tree that can be read here. One that was taken in another clone is stood in for by its commit. */
  async available(tree: Tree): Promise<string> {
    const found = await askGit(this.repository.folder, ['cat-file', '-e', tree.hash], { env: this.env });
    return found === undefined ? this.ofCommit(tree.head) : tree.hash;
  }

  async compare(from: Tree, to: Tree, format: string[], paths: string[] = [], maxBytes = Infinity): Promise<string> {
    if (from.hash === to.hash) return '';
    // The trees start at the project's folder, so git must not take paths as relative to it again.
    const run = async (...trees: string[]) => {
      const args = [
        '-c',
        'core.quotePath=false',
        'diff-tree',
        '-r',
        '--no-renames',
        ...format,
        ...trees,
        '--',
        ...paths,
      ];
      return { args, ...(await tryGit(this.repository.top, args, { env: this.env, maxBytes })) };
    };
    const usable = ({ status, stdout }: { status: number | null; stdout: string }) =>
      status === 0 || Buffer.byteLength(stdout) >= maxBytes;
    let result = await run(from.hash, to.hash);
    if (!usable(result)) result = await run(await this.available(from), await this.available(to));
    if (!usable(result)) throw gitFault(result.args, result);
    return result.stdout;
  }

  /** Each file's object, by its path. */
  async blobs({ hash }: Tree): Promise<Map<string, string>> {
    const entries = await treeEntries(this.repository.top, hash, this.env);
    return new Map(entries.entries().map(([path, entry]) => [path, entry.split(/[ \t]/)[2] ?? '']));
  }

  async changed(from: Tree, to: Tree, only?: 'added' | 'deleted'): Promise<string[]> {
    const filter = only ? [`--diff-filter=${only === 'added' ? 'A' : 'D'}`] : [];
    return splitZ(await this.compare(from, to, ['-z', '--name-only', ...filter]));
  }

  patch(from: Tree, to: Tree, without: string[], maxBytes: number): Promise<string> {
    return this.compare(
      from,
      to,
      ['-p', '--no-ext-diff', '--no-textconv'],
      without.map((path) => `:(exclude,literal)${path}`),
      maxBytes,
    );
  }
}
