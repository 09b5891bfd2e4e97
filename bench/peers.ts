import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { Case } from './measure.js';
import { Workspace } from './workspace.js';

export type Job = 'status' | 'choose' | 'show' | 'create' | 'complete' | 'list';

interface Peer {
  name: string;
  package: string;
  version: string;
  cases: (installed: string, folder: string, size: number) => Record<Job, Case>;
}

const DELTA = `## ADDED Requirements
### Requirement: A limit per user
The server SHALL refuse a user's requests over 100 a minute.
#### Scenario: Over the limit
- **WHEN** a user sends request 101 within a minute
- **THEN** the answer is 429
`;

function openSpec(installed: string, folder: string, size: number): Record<Job, Case> {
  const workspace = new Workspace(folder, { OPENSPEC_TELEMETRY: '0', OPENSPEC_NO_UPDATE_CHECK: '1' });
  const argv = (line: string) => [join(installed, 'bin/openspec.js'), ...line.split(' ')];
  const command = (line: string, settle: (stdout: string) => void) =>
    new Case(workspace, () => ({ args: argv(`${line} --json`), settle }));

  workspace.git('init');
  workspace.node(argv('init --tools none'));
  workspace.node(argv('new change task-1'));
  const made = workspace.read('openspec/changes/task-1/.openspec.yaml');
  for (let task = 2; task <= size; task++) workspace.write(`openspec/changes/task-${task}/.openspec.yaml`, made);
  workspace.write('openspec/changes/task-1/specs/limit/spec.md', DELTA);
  workspace.commitAll();

  const list = command('list', (stdout) => assert.equal(stdout.match(/"name": "task-/g)?.length, size));
  return {
    status: command('status --change task-1', (stdout) => assert.match(stdout, /"nextSteps"/)),
    choose: list,
    show: command('instructions proposal --change task-1', (stdout) => assert.match(stdout, /"template"/)),
    create: command('new change added', () => workspace.remove('openspec/changes/added')),
    // OpenSpec records no completion. Checking what was written is the nearest thing.
    complete: command('validate task-1 --type change', (stdout) => assert.match(stdout, /"valid": true/)),
    list,
  };
}

function backlog(installed: string, folder: string, size: number): Record<Job, Case> {
  const workspace = new Workspace(folder);
  const argv = (line: string) => [join(installed, 'cli.js'), ...line.split(' ')];
  const command = (line: string, settle: (stdout: string) => void) =>
    new Case(workspace, () => ({ args: argv(line), settle }));
  const file = (task: number) => `backlog/tasks/task-${task} - Work.md`;
  const lists = (count: number) => (stdout: string) => assert.equal(stdout.match(/"id": "TASK-/g)?.length, count);

  workspace.git('init');
  workspace.node(argv('init bench --defaults --integration-mode none --check-branches false --include-remote false'));
  workspace.node(argv('config set remoteOperations false'));
  workspace.node(argv('task create Work'));
  const made = workspace.read(file(1));
  for (let task = 2; task <= size; task++)
    workspace.write(file(task), made.replace('TASK-1', `TASK-${task}`).replace(/ordinal: \d+/, `ordinal: ${task}000`));
  workspace.commitAll();

  const view = command('task view 1 --json', (stdout) => assert.match(stdout, /"id": "TASK-1"/));
  return {
    status: view,
    choose: command('task list --ready --sort priority --limit 1 --json', lists(1)),
    show: view,
    create: command('task create Work --plain', () => workspace.remove(file(size + 1))),
    complete: command('task edit 1 --status Done --plain', () => {
      assert.match(workspace.read(file(1)), /^status: Done$/m);
      workspace.write(file(1), made);
    }),
    list: command('task list --limit 50 --json', lists(Math.min(size, 50))),
  };
}

export const peers: Peer[] = [
  { name: 'OpenSpec', package: '@fission-ai/openspec', version: '2.4.2', cases: openSpec },
  { name: 'Backlog.md', package: 'backlog.md', version: '1.52.0', cases: backlog },
];

/** Installs a peer under `cache` unless an earlier run did, and returns its package's folder. */
export function install(peer: Peer, cache: string): string {
  const cwd = join(cache, `${peer.name}-${peer.version}`);
  // Npm writes the lockfile last.
  if (!fs.existsSync(join(cwd, 'package-lock.json'))) {
    fs.outputJsonSync(join(cwd, 'package.json'), { dependencies: { [peer.package]: peer.version } });
    execSync('npm install --prefix . --package-lock --ignore-scripts --no-audit --no-fund', { cwd, stdio: [0, 2, 2] });
  }
  return join(cwd, 'node_modules', peer.package);
}
