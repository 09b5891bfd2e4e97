// Installs Owl outside the checkout in each way that the README gives, and uses what was installed.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fs from 'fs-extra';
import { tellStory } from '../examples/story.js';

const checkout = join(import.meta.dirname, '..');
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'owl-package-')));

const CONSUMER = `import { createOwl, OwlError, type StepStatus } from 'owl-workflow-cli';

const owl = createOwl({ root: 'used' });
await owl.init();
const { task } = await owl.createTask({ title: 'From the library' });
const first: StepStatus | undefined = (await owl.status({ task: task.id })).steps[0]?.status;
// @ts-expect-error A task needs a title.
const refusal: unknown = await owl.createTask({}).catch((error: unknown) => error);
// @ts-expect-error Results are typed, and an id is no number.
task.id satisfies number;
if (first !== 'ready' || !(refusal instanceof OwlError)) throw new Error('The library gave a wrong result.');
`;

function folder(name: string): string {
  fs.ensureDirSync(join(scratch, name));
  return join(scratch, name);
}

function run(cwd: string, program: string, ...args: string[]): string {
  console.log(`\n== ${[program, ...args].join(' ')}`);
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

const install = (cwd: string, ...args: string[]) => run(cwd, 'npm', 'install', '--no-audit', '--no-fund', ...args);

function use(name: string, owl: string): void {
  run(scratch, owl, 'task', 'create', '--help');
  tellStory(folder(name), [owl]);
}

try {
  const tarball = run(checkout, 'npm', 'pack', '--silent', '--pack-destination', scratch).split('\n').at(-1) ?? '';
  install(scratch, '--global', '--ignore-scripts', '--prefix', folder('global'), `./${tarball}`);
  use('from-tarball', join(scratch, 'global/bin/owl'));

  const consumer = folder('consumer');
  fs.writeJsonSync(join(consumer, 'package.json'), { private: true, type: 'module' });
  install(consumer, '--save-dev', `git+${pathToFileURL(checkout).href}`);
  use('from-git', join(consumer, 'node_modules/.bin/owl'));

  fs.writeFileSync(join(consumer, 'use.ts'), CONSUMER);
  const nodeTypes = ['--types', 'node', '--typeRoots', join(checkout, 'node_modules/@types')];
  const tsc = join(checkout, 'node_modules/.bin/tsc');
  run(consumer, tsc, '--strict', '--module', 'nodenext', '--target', 'esnext', ...nodeTypes, 'use.ts');
  run(consumer, process.execPath, 'use.js');
} finally {
  fs.removeSync(scratch);
}
