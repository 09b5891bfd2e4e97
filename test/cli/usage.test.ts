import { describe, expect, it } from 'vitest';
import { readInput } from '../../src/commands/input.js';
import { table } from '../../src/commands/table.js';
import { Project, project, scratch } from '../support/project.js';

const nowhere = () => new Project(scratch());

describe('help', () => {
  it.each([...table])('for %s has a summary, and examples that parse', async (id, spec) => {
    const { default: operation } = await spec.load();
    expect(operation.summary).toMatch(/\.$/);
    expect(spec.examples.length).toBeGreaterThan(0);
    for (const example of spec.examples) {
      const [, after] = example.split(`owl ${id}`);
      const words = after.replace(/\)"$| [<>|] .*/, '').match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
      const argv = words.map((word) => (word === '-' ? 'text' : word.replace(/^["']|["']$/g, '')));
      await expect(readInput(id, spec, operation, argv)).resolves.toHaveProperty('input');
    }
  });

  it('fits one screen, and names every command or its topic', () => {
    const { stdout } = nowhere().run(['--help']);
    const rows = stdout.trimEnd().split('\n');
    expect(rows.length).toBeLessThan(24);
    expect(rows.filter((row) => row.length > 80)).toEqual([]);
    const named = rows.flatMap((row) => row.match(/(?<=^ {2}|, | {3})[a-z-]+/g) ?? []);
    expect([...table.keys()].filter((id) => !named.includes(id.split(' ')[0]))).toEqual([]);
  });

  it('says its summary once, and marks only an optional argument as optional', () => {
    const { stdout } = nowhere().run(['approve', '--help']);
    expect(stdout.match(/Approve a step/g)).toHaveLength(1);
    expect(stdout).toMatch(/ARGUMENTS\n {2}\[TASK\] .*\n {2}STEP /);
  });

  it('is shown outside a project, for Owl, a topic and a command', () => {
    const p = nowhere();
    expect(p.run([]).stdout).toContain('EVERY DAY');
    expect(p.run(['workflow']).stdout).toMatch(/workflow list[^]*workflow validate/);
    const { stdout, status } = p.run(['task', 'create', '--help']);
    expect(status).toBe(0);
    expect(stdout).toMatch(/USAGE[^]*--variant[^]*EXAMPLES\n {2}\$ owl task create/);
    expect(p.run(['help', 'task', 'create']).stdout).toBe(stdout);
    expect(p.run(['--version']).stdout).toMatch(/^owl \d+\.\d+\.\d+\n$/);
  });
});

describe('a slip', () => {
  it.each([
    ['stauts', 'unknown_command', 'Did you mean "owl status"?'],
    ['task lsit', 'unknown_command', 'Did you mean "owl task list"?'],
    ['create x', 'unknown_command', 'Did you mean "owl task create"?'],
    ['task', 'unknown_command', 'incomplete'],
    ['task create --titel x', 'invalid_arguments', 'Did you mean --title?'],
    ['task create two words', 'invalid_arguments', 'Put quotes around'],
    ['task list --limit many', 'invalid_arguments', 'Expected an integer'],
    ['step complete', 'invalid_arguments', 'The step is missing'],
    ['reject brief', 'invalid_arguments', '--reason is missing'],
  ])('such as "owl %s" is explained', (line, code, message) => {
    expect(nowhere().owl(...line.split(' '))).toMatchObject({
      exit: 1,
      error: { code, message: expect.stringContaining(message) },
    });
  });

  it("in a step's or an artifact's name is not mistaken for a task's id", async () => {
    const p = await project({ git: false });
    await p.api.createTask({ title: 'A' });
    expect(p.owl('step', 'show', 'implemnt').error.message).toContain('Did you mean "implement"?');
    expect(p.owl('artifact', 'validate', 'verificaton').error.message).toContain('Did you mean "verification"?');
  });
});
