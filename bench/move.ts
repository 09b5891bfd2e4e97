// Times `owl store move` there and back. Usage: npx tsx bench/move.ts [tasks]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { doStep, owlArgs, owlProject } from './owl-project.js';
import { PostgresServer } from './postgres-server.js';

const tasks = Number(process.argv[2] ?? 10_000);
const PEAK = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;

const scratch = mkdtempSync(join(tmpdir(), 'owl-move-'));
const server = await new PostgresServer().start();
try {
  const { workspace, owl } = await owlProject(join(scratch, 'project'), 1);
  const answer = await owl.next({ start: true });
  const task = answer.action.task_id ?? '';
  doStep(workspace, answer);
  await owl.completeStep({ task, step: 'brief' });
  await owl.approve({ task, step: 'brief' });

  // A record's hash leaves out its id, so a copy under another id is a sound task.
  const shelf = join(workspace.root, 'tasks');
  const files = readdirSync(join(shelf, task)).map((name) => ({
    name,
    text: readFileSync(join(shelf, task, name), 'utf8'),
  }));
  for (let copy = 1; copy < tasks; copy++) {
    const id = `TASK-${String(copy).padStart(6, '0')}`;
    mkdirSync(join(shelf, id));
    for (const { name, text } of files)
      writeFileSync(join(shelf, id, name), name === 'task.yaml' ? text.replace(task, id) : text);
  }

  for (const to of ['postgres', 'filesystem', 'postgres']) {
    const began = performance.now();
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      ['--import', PEAK, ...owlArgs(`store move --to ${to}`)],
      { cwd: workspace.root, env: { ...workspace.env, OWL_DATABASE_URL: server.url() }, encoding: 'utf8' },
    );
    if (status !== 0) throw new Error(stdout + stderr);
    const { copied } = JSON.parse(stdout) as { copied: object };
    const [seconds, megabytes] = [(performance.now() - began) / 1000, Number(stderr) / 1024];
    console.log(`to ${to}: ${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB, ${JSON.stringify(copied)}`);
  }
} finally {
  await server.remove();
  rmSync(scratch, { recursive: true, force: true });
}
