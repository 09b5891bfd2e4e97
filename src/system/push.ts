import { askGit, contains, git, tipOf, tryGit } from './git.js';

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
  // Git also refuses a branch that is merely behind.
  const isOut = status === 0 || (await contains(folder, `refs/remotes/${remote}/${branch}`, commit ?? ref));
  return isOut ? { pushed: true, remote } : failure(said);
}

/** Merges in git's objects alone, so the checkout stays as it is, and a fast-forward catches up later. */
async function mergeOf(folder: string, ours: string, theirs: string, name: string): Promise<string | PushResult> {
  const merged = await tryGit(folder, ['merge-tree', '--write-tree', '--name-only', '--no-messages', theirs, ours]);
  const [tree = '', ...conflicts] = merged.stdout.trim().split('\n');
  if (merged.status !== 0) {
    const why = conflicts.length > 0 ? `in ${conflicts.join(', ')}` : `(${merged.said.split('\n')[0] ?? ''})`;
    return failure(`it conflicts with ${name} ${why}. Merge them here with \`git pull\`.`);
  }
  const signs = (await askGit(folder, ['config', '--type=bool', 'commit.gpgSign'])) === 'true';
  const message = `Merge "${await git(folder, ['log', '-1', '--no-show-signature', '--format=%s', ours, '--'])}"`;
  const made = await tryGit(folder, ['commit-tree', ...(signs ? ['-S'] : []), '-p', theirs, '-p', ours, tree], {
    input: `${message}\n`,
  });
  return made.status === 0 ? made.stdout.trim() : failure(made.said);
}

/**
 * Pushes a branch, and where others have pushed first, a merge of it with their commits. Nothing is pushed that `faultIn`
 * has not seen: a person may have merged by hand since the last try.
 */
export async function pushOrMerge(
  folder: string,
  branch: string,
  faultIn: (commit: string, upstream: string) => Promise<string | undefined>,
): Promise<PushResult> {
  const { remote } = await destinationOf(folder, branch);
  const ref = `refs/heads/${branch}`;
  const ours = await tipOf(folder, branch);
  if (!remote || !ours) return pushBranch(folder, branch);
  const upstream = `${remote}/${branch}`;
  if (await contains(folder, `refs/remotes/${upstream}`, ours)) return { pushed: true, remote };
  for (let race = 1, last: { theirs?: string; refusal: PushResult } | undefined; ; race++) {
    const isFetched = (await askGit(folder, ['fetch', '--quiet', '--', remote, ref], unprompted())) !== undefined;
    const theirs = isFetched ? await git(folder, ['rev-parse', 'FETCH_HEAD']) : undefined;
    if (theirs && (await contains(folder, theirs, ours))) return { pushed: true, remote };
    // Where nobody else has pushed, the refusal has another cause.
    if (last && (theirs === last.theirs || race > RACES)) return last.refusal;
    const commit =
      !theirs || (await contains(folder, ours, theirs)) ? ours : await mergeOf(folder, ours, theirs, upstream);
    if (typeof commit !== 'string') return commit;
    const fault = await faultIn(commit, upstream);
    if (fault) return failure(fault);
    const result = await pushBranch(folder, branch, commit);
    if (result.pushed) return result;
    last = { theirs, refusal: result };
  }
}
