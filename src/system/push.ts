import { askGit, git, tryGit } from './git.js';

export type PushResult = { pushed: true; remote: string } | { pushed: false; reason: string; failed?: true };

const RACES = 8;

const unprompted = () => ({ env: process.stderr.isTTY ? {} : { GIT_TERMINAL_PROMPT: '0' } });
const failure = (reason: string): PushResult => ({ pushed: false, reason, failed: true });

async function destinationOf(folder: string, branch: string) {
  const setting = (key: string) => askGit(folder, ['config', '--get', key]);
  const remotes = (await git(folder, ['remote'])).split('\n').filter(Boolean);
  const tracked = await setting(`branch.${branch}.remote`);
  const remote =
    (await setting(`branch.${branch}.pushRemote`)) ??
    (await setting('remote.pushDefault')) ??
    (tracked === '.' ? undefined : tracked) ??
    (remotes.length === 1 ? remotes[0] : remotes.find((name) => name === 'origin'));
  return { remote, remotes, tracked };
}

/**
 * Pushes a branch, or another commit in its place, to the branch of the same name. The refspec is spelled out, so no
 * setting can make it a forced push.
 */
export async function pushBranch(folder: string, branch: string, commit?: string): Promise<PushResult> {
  const { remote, remotes, tracked } = await destinationOf(folder, branch);
  if (!remote)
    return {
      pushed: false,
      reason: remotes.length ? `The branch ${branch} has no remote.` : 'The repository has no remote.',
    };
  const ref = `refs/heads/${branch}`;
  const { status, said } = await tryGit(
    folder,
    ['push', ...(tracked ? [] : ['--set-upstream']), '--', remote, `${commit ?? ref}:${ref}`],
    unprompted(),
  );
  return status === 0 ? { pushed: true, remote } : failure(said);
}

/**
 * Pushes a branch, and where others have pushed first, a merge of it with their commits. The merge is made in git's
 * objects alone, so the checkout and the commit that was checked stay as they are, and a fast-forward catches up later.
 */
export async function pushOrMerge(folder: string, branch: string): Promise<PushResult> {
  const ours = `refs/heads/${branch}`;
  const isIn = async (commit: string) =>
    (await askGit(folder, ['merge-base', '--is-ancestor', ours, commit])) !== undefined;
  const { remote } = await destinationOf(folder, branch);
  if (remote && (await isIn(`refs/remotes/${remote}/${branch}`))) return { pushed: true, remote };
  let result = await pushBranch(folder, branch);
  for (let race = 0, last; remote && !result.pushed && race < RACES; race++) {
    if ((await askGit(folder, ['fetch', '--quiet', '--', remote, ours], unprompted())) === undefined) break;
    const theirs = await git(folder, ['rev-parse', 'FETCH_HEAD']);
    if (await isIn(theirs)) return { pushed: true, remote };
    // Nobody else has pushed, so the refusal has another cause.
    if (theirs === last || (await askGit(folder, ['merge-base', theirs, ours])) === theirs) break;
    last = theirs;
    const merged = await tryGit(folder, ['merge-tree', '--write-tree', '--name-only', '--no-messages', theirs, ours]);
    const [tree = '', ...conflicts] = merged.stdout.trim().split('\n');
    if (merged.status !== 0) {
      const why = conflicts.length > 0 ? `in ${conflicts.join(', ')}` : `(${merged.said.split('\n')[0] ?? ''})`;
      return failure(`it conflicts with ${remote}/${branch} ${why}. Merge them here with \`git pull\`.`);
    }
    const signs = (await askGit(folder, ['config', '--type=bool', 'commit.gpgSign'])) === 'true';
    const message = `Merge "${await git(folder, ['log', '-1', '--no-show-signature', '--format=%s', ours, '--'])}"`;
    const made = await tryGit(folder, ['commit-tree', ...(signs ? ['-S'] : []), '-p', theirs, '-p', ours, tree], {
      input: `${message}\n`,
    });
    if (made.status !== 0) return failure(made.said);
    result = await pushBranch(folder, branch, made.stdout.trim());
  }
  return result;
}
