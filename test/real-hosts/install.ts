// Installs the pinned hosts once, into a folder that later runs use again.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { hosts } from './hosts.js';

/** Not in /tmp, which Codex's sandbox leaves writable and where it will not keep its helpers. */
export const SCRATCH = process.env.OWL_HOSTS_DIR ?? '/var/tmp/owl-real-hosts';

/** A user namespace lets anyone but root make a network namespace. */
export const UNSHARE = process.getuid?.() === 0 ? ['--net'] : ['--map-root-user', '--net'];

export default function install() {
  try {
    execFileSync('unshare', [...UNSHARE, 'ip', 'link', 'set', 'lo', 'up']);
  } catch (cause) {
    throw new Error('The hosts run only in a network namespace. That takes Linux, unshare and ip.', { cause });
  }
  fs.ensureDirSync(SCRATCH, 0o700);
  if (fs.lstatSync(SCRATCH).uid !== process.getuid())
    throw new Error(`${SCRATCH} is someone else's. Set OWL_HOSTS_DIR.`);
  const dependencies = Object.fromEntries(Object.values(hosts).map(({ pinned }) => pinned));
  fs.outputJsonSync(join(SCRATCH, 'package.json'), { private: true, dependencies });
  execFileSync('npm', ['install', '--prefix', SCRATCH, '--ignore-scripts', '--no-audit', '--no-fund'], {
    stdio: ['ignore', 2, 2],
  });
}
