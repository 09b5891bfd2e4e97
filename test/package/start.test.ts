import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { Project, project, repositoryRoot, scratch } from '../support/project.js';

function start(p, args, { env, input } = {}) {
  return spawnSync(process.execPath, ['--import', 'tsx', 'examples/start.ts', ...args], {
    cwd: repositoryRoot,
    env: { ...p.env, ...env },
    input,
    encoding: 'utf8',
  });
}

describe('npm start', () => {
  it('takes a task through a refusal, failing tests and a hard review to a pushed commit', () => {
    const folder = scratch();
    const { stdout, stderr, status } = start(new Project(folder), [], { env: { TMPDIR: folder } });
    expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
    expect(stdout.match(/(?<=refused \()\w+/g)).toEqual(['step_not_ready', 'gate_failed', 'gate_failed']);
    const name = fs.readdirSync(folder).find((entry) => entry.startsWith('owl-example-'));
    const p = new Project(join(folder, name, 'limiter'));
    expect(p.ok('archive', 'list').tasks).toMatchObject([{ status: 'done' }]);
    expect(p.git('status', '--short', '--branch')).toBe('## main...origin/main');
  });

  it('with arguments runs that command where npm was called, with its stdin and exit code', async () => {
    const p = await project({ git: false });
    await p.api.createTask({ title: 'A' });
    const env = { INIT_CWD: p.root };
    expect(start(p, ['artifact', 'write', 'brief', '--body', '-'], { env, input: 'Draft' }).status).toBe(0);
    expect((await p.api.readArtifact({ artifact: 'brief' })).body).toBe('Draft');
    const { status, stdout } = start(p, ['artifact', 'validate', '--json'], { env });
    expect([status, JSON.parse(stdout).error.code]).toEqual([1, 'artifact_invalid']);
  });
});
