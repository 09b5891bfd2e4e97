import { askGit, git, tryGit } from './git.js';

export type PushResult = { pushed: true; remote: string } | { pushed: false; reason: string; failed?: true };

/** Pushes a branch to the branch of the same name. The refspec is spelled out, so no setting can make it a forced push. */
export async function pushBranch(folder: string, branch: string): Promise<PushResult> {
  const setting = (key: string) => askGit(folder, ['config', '--get', key]);
  const remotes = (await git(folder, ['remote'])).split('\n').filter(Boolean);
  const tracked = await setting(`branch.${branch}.remote`);
  const remote =
    (await setting(`branch.${branch}.pushRemote`)) ??
    (await setting('remote.pushDefault')) ??
    (tracked === '.' ? undefined : tracked) ??
    (remotes.length === 1 ? remotes[0] : remotes.find((name) => name === 'origin'));
  if (!remote)
    return {
      pushed: false,
      reason: remotes.length ? `The branch ${branch} has no remote.` : 'The repository has no remote.',
    };
  const ref = `refs/heads/${branch}`;
  const env = process.stderr.isTTY ? {} : { GIT_TERMINAL_PROMPT: '0' };
  const { status, said } = await tryGit(
    folder,
    ['push', ...(tracked ? [] : ['--set-upstream']), '--', remote, `${ref}:${ref}`],
    { env },
  );
  return status === 0 ? { pushed: true, remote } : { pushed: false, reason: said, failed: true };
}
