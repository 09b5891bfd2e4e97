import assert from 'node:assert/strict';
import { join } from 'node:path';
import fs from 'fs-extra';
import { samples } from '../test/support/samples.js';
import { tasks, times, whole } from './figures.js';
import { Case, measure } from './measure.js';
import { owlArgs, owlProject } from './owl-project.js';

const TARGET = 15;
const ARTIFACTS = ['brief', 'design', 'plan'] as const;

/** Prose whose words are as unevenly common as a real project's: 200 from a vocabulary of 20,000. */
function prose(seed: number): string {
  let state = seed + 1;
  const word = () =>
    `w${Math.floor(20_000 ** ((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647)).toString(36)}x`;
  return Array.from({ length: 20 }, () => Array.from({ length: 10 }, word).join(' ')).join('\n');
}

/** `owl search` against bare Node, in a project whose tasks have three artifacts each. Returns a section of Markdown. */
export async function searchReport(folder: string, runs: number, size = 10_000): Promise<string> {
  const { workspace, owl } = await owlProject(folder, 1);
  // Search reads only a record's title, so copies of one task serve, and are made in a fraction of the time.
  const model = (await owl.currentTask()).task.id;
  const state = ['task.yaml', 'events.jsonl'].map((name) => [name, workspace.read(`tasks/${model}/${name}`)] as const);
  for (let task = 0; task < size; task++) {
    const id = task === 0 ? model : `TASK-${String(task).padStart(6, '0')}`;
    for (const [name, text] of task === 0 ? [] : state)
      workspace.write(`tasks/${id}/${name}`, text.replaceAll(model, id).replace('Work 1', `Work ${task + 1}`));
    for (const [at, key] of ARTIFACTS.entries())
      workspace.write(`tasks/${id}/${key}.md`, `${samples[key]}\n${prose(task * ARTIFACTS.length + at)}\n`);
  }
  workspace.write('empty.cjs', '');
  workspace.write('docs/menu.md', '# Café\n');

  const search = (query: string, total: number) => ({
    args: owlArgs(`search ${query}`),
    settle: (stdout: string) => assert.equal((JSON.parse(stdout) as { total: number }).total, total),
  });
  let edits = 0;
  const node = new Case(workspace, () => ({ args: ['empty.cjs'], settle: () => undefined }));
  const cases = {
    'A rare word': new Case(workspace, () => search('cafe', 1)),
    'A word in every task': new Case(workspace, () => search('work', size)),
    'After an edit': new Case(workspace, () => {
      fs.appendFileSync(workspace.path(`tasks/${model}/plan.md`), `\nedit${++edits}z\n`);
      return search(`edit${edits}z`, 1);
    }),
  };
  // In process, since a child that runs this long on a slow machine would be stopped.
  const began = performance.now();
  await owl.search({ query: 'cafe' });
  const first = performance.now() - began;
  await measure([node, ...Object.values(cases)], new Set(), runs);

  const row = (name: string, ms: number, verdict: string) =>
    `| ${name} | ${whole(ms)} | ${times(ms / node.ms)} | ${verdict} |`;
  const { size: bytes } = fs.statSync(join(workspace.root, '.owl/local/search.index'));
  return [
    '## Search\n',
    `${tasks(size)} with ${ARTIFACTS.length} artifacts each. The index has ${whole(bytes / 1e6)} MB, and bare Node takes ${whole(node.ms)} ms.\n`,
    `| Search | ms | Times bare Node | Target of ${TARGET}x |`,
    '| --- | --: | --: | --: |',
    row('The first, which makes the index', first, ''),
    ...Object.entries(cases).map(([name, { ms }]) => row(name, ms, ms <= TARGET * node.ms ? 'met' : 'missed')),
  ].join('\n');
}
