// A project that Owl 0.1 really made, which every later version must open. If this fails, mend the code and not the fixture.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { createOwl } from '../../src/index.js';
import { databaseUrl, onFiles, sql } from '../support/database.js';
import { Project, repositoryRoot, scratch } from '../support/project.js';

const fixture = join(repositoryRoot, 'test/fixtures/format-1');
const expected = fs.readJsonSync(join(fixture, 'expected.json'));
const idOf = (name) => expected[name].status.task.id;

/** A checkout of the project. In the PostgreSQL run its tasks are in a database of its own, restored from the dump. */
async function restored() {
  const p = new Project(scratch());
  for (const name of fs.readdirSync(join(fixture, 'project'), { recursive: true })) {
    const file = join(fixture, 'project', name);
    // A name that starts with a dot is kept as dot.name, so that neither git nor an agent obeys the fixture's files.
    if (fs.statSync(file).isFile()) fs.copySync(file, p.path(name.replace(/(^|[\\/])dot\./g, '$1.')));
  }
  if (!onFiles) {
    const database = `format_${randomUUID().replaceAll('-', '')}`;
    await sql(`CREATE DATABASE ${database}`);
    p.env.OWL_DATABASE_URL = databaseUrl.replace('/postgres?', `/${database}?`);
    p.api = createOwl({ cwd: p.root, env: p.env });
    await sql(fs.readFileSync(join(fixture, 'database.sql'), 'utf8'), [], p.env.OWL_DATABASE_URL);
    p.write('.owl/config.yaml', p.read('.owl/config.yaml').replace('backend: filesystem', 'backend: postgres'));
    fs.removeSync(p.path('tasks'));
  }
  p.git('init', '--quiet', '--initial-branch=main');
  p.identify();
  p.commitAll();
  return p;
}

async function expectWhole(p) {
  expect(p.ok('doctor').problems).toEqual([]);
  p.ok('replay', '--all');
  p.ok('config', 'validate');
  for (const [name, { status, log }] of Object.entries(expected)) {
    expect(await p.api.status({ task: idOf(name) }), name).toMatchObject(status);
    expect((await p.api.log({ task: idOf(name), all: true })).events, name).toMatchObject(log);
  }
}

describe('a project of format 1', () => {
  it('opens with the statuses and logs that it had, and reading it changes nothing', async () => {
    const p = await restored();
    await expectWhole(p);
    expect((await p.api.inbox()).items.map(({ task_id }) => task_id).sort()).toEqual(
      ['waiting', 'stopped'].map(idOf).sort(),
    );
    expect(p.ok('artifact', 'read', idOf('archived'), 'design').body).toContain('Count requests in a fixed window.');
    expect(JSON.stringify(p.ok('resume', idOf('open'), '--keep').handoff)).toContain('No test for bursts');
    expect(p.git('status', '--porcelain')).toBe('');
  });

  it('is upgraded, and keeps its tasks and what its people wrote', async () => {
    const p = await restored();
    const own = ['overlays/plan.md', 'workflows/spike/workflow.yaml', 'workflows/composite_feature/workflow.yaml'];
    const texts = () => own.map((path) => p.read(`.owl/${path}`));
    const before = texts();
    fs.removeSync(p.path('.claude/skills/owl-orchestrator'));
    p.ok('upgrade');
    expect(p.exists('.claude/skills/owl-orchestrator/SKILL.md')).toBe(true);
    expect(texts()).toEqual(before);
    await expectWhole(p);
  });

  it('takes its open tasks to their ends', async () => {
    const p = await restored();
    const implement = () => p.write('src/app.js', 'const limit = 20;\n');
    expect((await p.drive(idOf('open'), { work: { implement } })).kind).toBe('done');
    expect(p.git('show', 'HEAD:src/app.js')).toBe('const limit = 20;');
    for (const name of ['waiting', 'migrated', 'parent']) expect((await p.drive(idOf(name))).kind, name).toBe('done');
    expect(p.ok('step', 'retry', idOf('stopped'), 'study').action.kind).toBe('dispatch_step');
    p.ok('replay', '--all');
  });

  it('has an export that replays with no project', () => {
    const { steps } = new Project(scratch()).ok('replay', '--from', join(fixture, 'export.json'), '--verify');
    expect(steps).toMatchObject(expected.migrated.status.steps.map(({ id, status }) => ({ id, status })));
  });
});
