import { fileURLToPath } from 'node:url';
import fs from 'fs-extra';
import type * as Library from '../src/index.js';
import { samples } from '../test/support/samples.js';
import { Workspace } from './workspace.js';

// The built library runs, and the source gives its types, so that checking them needs no build.
const { createOwl } = (await import(new URL('../dist/index.js', import.meta.url).href)) as typeof Library;
const bin = fileURLToPath(new URL('../bin/owl.cjs', import.meta.url));

export type Answer = Awaited<ReturnType<Library.Owl['next']>>;

export const owlArgs = (line: string) => [bin, ...line.split(' '), '--json'];

/** A committed project with `tasks` open tasks and a test check that does next to nothing. */
export async function owlProject(folder: string, tasks: number) {
  const workspace = new Workspace(folder);
  const owl = createOwl({ cwd: workspace.root, env: workspace.env });
  await owl.init();
  await owl.setConfig({ key: 'settings.checks.test', value: '["git","--version"]' });
  // These only fill the project. Made before the repository, they do not each wait for git.
  for (let task = 1; task <= tasks; task++) await owl.createTask({ title: `Work ${task}` });
  workspace.git('init');
  workspace.commitAll();
  return { workspace, owl };
}

let edits = 0;

/** Does an agent's part of a started step: its artifacts, and for `implement` a change to the code. */
export function doStep(workspace: Workspace, { action, bundle }: Answer): void {
  for (const { key, path } of bundle && 'outputs' in bundle ? bundle.outputs : [])
    fs.outputFileSync(path, samples[key as keyof typeof samples]);
  if (action.step_id === 'implement') workspace.write('src/part-0.js', `export const limit = ${++edits};\n`);
}
