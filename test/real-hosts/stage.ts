// A project in which one real host runs: with a cleared environment, a home of its own, and no network but the model.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fs from 'fs-extra';
import { onTestFinished } from 'vitest';
import { bin, Project } from '../support/project.js';
import { hosts } from './hosts.js';
import { SCRATCH, UNSHARE } from './install.js';

const MODEL = fileURLToPath(new URL('model.js', import.meta.url));

export async function stage(name) {
  const host = hosts[name];
  const folder = fs.realpathSync(fs.mkdtempSync(join(SCRATCH, `${name}-`)));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  const [root, home, programs, installed] = ['app', 'home', 'bin', 'owl-bin'].map((part) => join(folder, part));
  fs.ensureDirSync(home);
  for (const [path, text] of Object.entries(host.home(root))) fs.outputFileSync(join(home, path), text);
  // The host comes first, so that none of its name in a system folder can be started.
  fs.ensureSymlinkSync(join(SCRATCH, 'node_modules', host.program), join(programs, name));
  fs.ensureSymlinkSync(process.execPath, join(programs, 'node'));
  fs.outputFileSync(join(installed, 'owl'), `#!/bin/sh\nexec node '${bin}' "$@"\n`, { mode: 0o755 });
  const PATH = `${programs}:/usr/bin:/bin:/usr/sbin:/sbin`;

  const project = new Project(root, home);
  project.env.PATH = PATH;
  project.write('README.md', '# Sample\n');
  project.git('init', '--quiet', '--initial-branch=main');
  project.identify();
  project.ok('init', '--agent', name);
  project.commitAll();
  const set = (key, value) => project.api.setConfig({ key: `settings.${key}`, value: JSON.stringify(value) });
  await set(`agents.${name}.models`, { standard: host.model, advanced: host.model });

  /** Runs a command beside the model. `scene(when)` is the last request of a scene, with the results of its tools. */
  function play(scenes, argv, { input = '', path = PATH } = {}) {
    const [script, log] = [join(folder, 'script.json'), join(folder, 'requests.jsonl')];
    fs.writeJsonSync(
      script,
      Object.entries(scenes).map(([when, turns]) => ({ when, turns })),
    );
    fs.writeFileSync(log, '');
    const inside = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', 'node', MODEL, script, log, ...argv];
    const { stdout, stderr } = spawnSync('unshare', [...UNSHARE, ...inside], {
      cwd: root,
      env: { PATH: path, HOME: home, ...host.env },
      input,
      encoding: 'utf8',
      timeout: 240_000,
    });
    const requests = fs
      .readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
    const scene = (when) => {
      const last = requests.findLast((request) => request.scene === when);
      if (!last) throw new Error(`${name} never came to "${when}":\n${stdout}\n${stderr}`);
      return { ...last, opening: requests.find((request) => request.scene === when).text };
    };
    return { stdout, stderr, scene };
  }

  return Object.assign(project, {
    set,
    /** One session that a person started, with Owl installed on the PATH. */
    session: (turns) =>
      play({ 'Please go on': turns }, [name, ...host.session], {
        input: 'Please go on',
        path: `${PATH}:${installed}`,
      }).scene('Please go on'),
    /** `owl run`, with no Owl on the PATH. */
    unattended(scenes, ...args) {
      const { stdout, stderr, scene } = play(scenes, ['node', bin, 'run', ...args, '--agent', name, '--json']);
      if (!stdout) throw new Error(stderr);
      return { ...JSON.parse(stdout), scene };
    },
  });
}
