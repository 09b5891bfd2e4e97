// A task on a shipped workflow, taken through the built CLI in a project whose tests really run.
import { expect } from 'vitest';
import { node, project } from './project.js';

/** A Markdown artifact, from its sections and its front matter. */
export function page(sections, fields?) {
  const front = Object.entries({ summary: 'What happened', ...fields }).map(([key, value]) => `${key}: ${value}\n`);
  const body = Object.entries(sections).map(([name, text]) => `## ${name}\n${text}\n`);
  return `${fields ? `---\n${front.join('')}---\n` : ''}${body.join('')}`;
}

/** Sections whose text does not matter. */
export const prose = (...names) => Object.fromEntries(names.map((name) => [name, 'Nothing of note.']));

export const source = (expression) => `exports.add = (a, b) => ${expression};\n`;
export const expects = (call, value) => `require('assert').equal(require('../src/sum.js').${call}, ${value});\n`;

class Journey {
  constructor(
    readonly app,
    readonly id,
  ) {}

  /** Writes the files and artifacts, and hands the step in. */
  attempt(step, artifacts = {}, files = {}) {
    for (const [path, text] of Object.entries(files)) this.app.write(path, text);
    for (const [key, text] of Object.entries(artifacts)) this.app.write(`${this.app.folder(this.id)}/${key}.md`, text);
    return this.app.owl('step', 'complete', this.id, step);
  }

  complete(step, artifacts?, files?) {
    expect(this.attempt(step, artifacts, files).error).toBeUndefined();
  }

  approve(step) {
    this.app.ok('approve', this.id, step);
  }

  judge(step) {
    this.app.ok('step', 'verdict', this.id, step, '--verdict', 'pass', '--confidence', 'high', '--reviewed', 'src');
  }

  steps() {
    return this.app.steps(this.id);
  }

  children(from, ...flags) {
    const { tasks } = this.app.ok('task', 'child', 'create', '--parent', this.id, '--from', from, ...flags);
    return tasks.map(({ id }) => new Journey(this.app, id));
  }

  async commit() {
    if ('archive' in (await this.steps())) this.complete('archive');
    this.app.ok('commit-push', this.id, '--message', `Finish ${this.id}`);
    this.approve('commit_push');
    expect(this.app.git('log', '-1', '--format=%s')).toBe(`Finish ${this.id}`);
    expect(this.app.git('status', '--porcelain', 'src', 'test')).toBe('');
    expect(new Set([...Object.values(await this.steps()), 'skipped'])).toEqual(new Set(['done', 'skipped']));
  }
}

/** `add` is wrong for a negative number, and no test shows it yet. */
export async function journey(workflow) {
  const app = await project({
    files: { 'src/sum.js': source('a + Math.abs(b)'), 'test/sum.test.js': expects('add(1, 2)', 3) },
    check: node("for (const name of fs.readdirSync('test')) require(path.resolve('test', name))"),
  });
  await app.api.addWorkflow({ workflow });
  app.commitAll();
  return new Journey(app, app.ok('task', 'create', 'Add negatives', '--workflow', workflow).task.id);
}
