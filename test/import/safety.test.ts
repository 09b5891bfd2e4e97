import { relative } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { project as newProject, refusal } from '../support/project.js';
import { notesOn, rubyProject } from './ruby-project.js';

function busyProject(options = {}) {
  const project = rubyProject(options);
  project.rubyTask('TASK-0001', { workflow: 'composite_feature', upTo: 'archive' });
  project.rubyTask('TASK-0002', { parent_id: 'TASK-0001', archived: true });
  project.rubyTask('TASK-0003', { upTo: 'implement' });
  return project;
}

const without = (files, pattern) => Object.fromEntries(Object.entries(files).filter(([path]) => !pattern.test(path)));

test('Other commands point to the import, which the command line then makes', () => {
  const project = busyProject();
  const before = project.files();
  const error = { code: 'import_required', fix: expect.stringMatching(/owl import/) };
  for (const command of ['init', 'init --force', 'next', 'task list', 'doctor --fix', 'config validate'])
    expect(project.owl(...command.split(' '))).toMatchObject({ exit: 1, error });
  expect(project.files()).toEqual(before);
  expect(project.owl('config', 'set', 'workflow.default', 'quick').error).toMatchObject(error);

  expect(project.run(['import', '--dry-run']).stdout).toMatch(
    /^Would convert 3 workflows, 4 artifact types and 3 tasks \(2 open\)/,
  );
  expect(project.ok('import').changed).toBe(true);
  expect(project.ok('status', '0003').task.id).toBe('TASK-0003');
});

test("A project that is not Ruby Owl's has nothing to import, and its faults stay its own", async () => {
  const project = await newProject({ git: false });
  await project.workflow([{ id: 'archive' }]);
  expect(project.ok('import')).toMatchObject({ changed: false, notes: [], left_out: [] });
  project.write('.owl/config.yaml', 'storge: {}\n');
  expect(project.owl('next').error.code).toBe('config_invalid');
});

test('A dry run writes nothing and reports what the import does, and a repeat changes nothing', async () => {
  const project = busyProject();
  const before = project.files();
  const planned = await project.import({ dry_run: true });
  expect(project.files()).toEqual(before);
  const { backup, ...done } = await project.import();
  expect(done).toEqual({ ...planned, dry_run: false, backup: undefined });
  expect(notesOn(done, 'git')).toMatch(/git rm -r --cached .*tasks\/index.yaml/);

  const after = project.files();
  expect(await project.import()).toMatchObject({ changed: false, backup: undefined, tasks: [], notes: [] });
  expect(project.files()).toEqual(after);
  for (const [path, bytes] of Object.entries(before)) {
    const now = after[path.replace(/archive\/.*(TASK-0002)[^/]*/, '$1')];
    if (/^tasks\/.*\.md$/.test(path)) expect(now).toBe(bytes);
    else if (now !== bytes)
      expect(after[`${relative(project.root, backup).replaceAll('\\', '/')}/${path}`]).toBe(bytes);
  }
});

test('A write that fails takes the whole import back', async () => {
  const project = busyProject({ git: false });
  fs.outputFileSync(project.path('.owl/config.yaml.owl-tmp/in-the-way'), '');
  const before = without(project.files(), /owl-tmp/);
  await refusal(project.import());
  expect(without(project.files(), /owl-tmp|^\.owl\/local\//)).toEqual(before);
  fs.removeSync(project.path('.owl/config.yaml.owl-tmp'));
  expect((await project.import()).tasks).toHaveLength(3);
  expect((await project.api.doctor()).problems).toEqual([]);
});

test('Damaged tasks are left untouched and keep no other back, and a mended one joins its family', async () => {
  const project = busyProject({ git: false });
  const child = { parent_id: 'TASK-0001', upTo: 'plan' };
  project.write(`${project.rubyTask('TASK-0004', child)}/task.yaml`, '<<<<<<< ours\nid: [TASK-0004\n');
  project.write('tasks/TASK-0005/task.yaml', Buffer.from([0xff, 0xfe, 0x69, 0]));
  project.rubyTask('TASK-0006', { steps: { plan: 'paused' } });
  project.rubyTask('TASK-0007');
  project.rubyTask('TASK-0007', { archived: true });
  fs.moveSync(project.path(project.rubyTask('TASK-0008')), project.path('tasks/TASK-0008 copy'));
  const damaged = () => without(project.files(), /^(?!.*TASK-000[4-8])/);
  const before = damaged();
  const report = await project.import();
  expect(report.tasks).toHaveLength(3);
  const causes = report.left_out.map(
    ({ reason }) => /not YAML|not UTF-8|"paused"|same id|its folder/.exec(reason)?.[0],
  );
  expect(causes).toEqual(['not YAML', 'not UTF-8', '"paused"', 'same id', 'same id', 'its folder']);
  await refusal(project.api.doctor({ fix: true }));
  expect(damaged()).toEqual(before);

  project.rubyTask('TASK-0004', child);
  expect((await project.import()).tasks).toMatchObject([{ id: 'TASK-0004' }]);
  expect((await project.api.next({ task: 'TASK-0001' })).action.task_id).toBe('TASK-0004');
});

test('Files with a BOM and CRLF give the same project', async () => {
  const [clean, windows] = [busyProject({ git: false }), busyProject({ git: false })];
  for (const path of Object.keys(windows.files()))
    windows.write(path, `\uFEFF${windows.read(path).replaceAll('\n', '\r\n')}`);
  const results = [];
  for (const project of [clean, windows]) {
    const { tasks, notes, left_out } = await project.import();
    const { workflow, snapshot } = project.replayed('tasks/TASK-0003').record;
    results.push([
      tasks,
      notes,
      left_out,
      workflow,
      snapshot.value,
      snapshot.context.artifacts,
      project.read('.owl/config.yaml'),
    ]);
  }
  expect(results[1]).toEqual(results[0]);
});
