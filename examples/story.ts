import assert from 'node:assert/strict';
import { join, relative } from 'node:path';
import fs from 'fs-extra';
import { type Command, Sandbox } from './sandbox.js';

const prepared = (name: string) => join(import.meta.dirname, 'agent', name);
const say = (text: string) => console.log(`\n${text}`);

/** Takes a feature task from `owl init` to a pushed commit, in `folder`. Throws if anything goes otherwise. */
export function tellStory(folder: string, command: Command): void {
  const sandbox = new Sandbox(folder, command);
  let output = '';
  function owl(args: string[], refusal?: string) {
    const answer = sandbox.owl(args, refusal);
    output = answer.bundle?.outputs[0]?.path ?? output;
    return answer;
  }
  const write = (name: string) => fs.copySync(prepared(name), output);
  const edit = (name: string) => fs.copySync(prepared(name), sandbox.root);
  const complete = (step: string, refusal?: string) => owl(['step', 'complete', step, '--next'], refusal);

  say('1. Owl is set up in a small project, and finds its test command. A task begins.');
  owl(['init']);
  const id = owl(['task', 'create', 'Limit requests per user', '--start']).task?.id ?? '';

  say('2. The agent tries to go straight to the code. Owl refuses.');
  complete('implement', 'step_not_ready');

  say('3. It writes the brief, and a person approves it. The design and the plan follow.');
  write('brief.md');
  complete('brief');
  owl(['approve', 'brief']);
  owl(['next', '--start']);
  write('design.md');
  complete('design');
  write('plan.md');
  complete('plan');

  say('4. Its code is off by one, and its report says "passed". Owl runs the tests itself.');
  edit('1-wrong');
  write('verification.md');
  complete('implement', 'gate_failed');

  say('5. It mends the code, and the tests pass.');
  edit('2-passing');
  complete('implement');

  say('6. The review finds that the limit never lifts, which sends the work back.');
  write('review-changes.md');
  complete('review_code', 'gate_failed');
  owl(['next', '--start']);

  say('7. The agent fixes that too, and the second review accepts it.');
  edit('3-reviewed');
  complete('implement');
  write('review-accepted.md');
  complete('review_code');

  say('8. The design is published and the task archived. A person approves the commit.');
  owl(['publish']);
  const archived = owl(['archive']).archived_to ?? '';
  owl(['commit-push']);
  assert.equal(owl(['approve', 'commit_push']).action?.kind, 'done');

  const pushed = (path: string) => sandbox.git('--git-dir', sandbox.remote, 'show', `main:${path}`);
  const text = (name: string) => fs.readFileSync(prepared(name), 'utf8').trim();
  assert.equal(pushed(`docs/${id}/design.md`), text('design.md'));
  assert.equal(pushed('src/service.js'), text('3-reviewed/src/service.js'));
  assert.ok(fs.existsSync(join(archived, 'task.yaml')), 'The task is not in the archive.');
  assert.equal(sandbox.git('--git-dir', sandbox.remote, 'rev-parse', 'main'), sandbox.git('rev-parse', 'HEAD'));
  assert.equal(sandbox.git('status', '--porcelain'), '', 'The tree is not clean.');
  say(`Pushed ${sandbox.git('log', '-1', '--format=%h "%s"')}, and the tree is clean.`);
  console.log(`  Project  ${sandbox.root}`);
  console.log(`  Design   docs/${id}/design.md`);
  console.log(`  Task     ${relative(sandbox.root, archived)}`);
}
