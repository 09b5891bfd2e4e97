import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { bin, project, scratch } from '../support/project.js';
import { ALL, contents, json } from './fixtures.js';

async function withTask() {
  const p = await project({ git: false });
  const { id } = (await p.api.createTask({ title: 'A' })).task;
  const hook = async (event, host, payload = {}, options = {}) =>
    (await p.api.hook({ event, host, payload: JSON.stringify(payload) }, options)).reply;
  return { p, id, hook, state: `tasks/${id}/task.yaml` };
}

/** A folder for PATH whose `owl` is this script. */
function pathWith(script) {
  const folder = scratch();
  if (script) fs.writeFileSync(join(folder, 'owl'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return folder;
}
const realOwl = `exec "${process.execPath}" "${bin}" "$@"`;

describe('the start hook', () => {
  it("gives the card in each host's form, and changes nothing", async () => {
    const { p, id, hook } = await withTask();
    const before = contents(p.path('tasks', id));
    const card = expect.stringContaining(`"task_id":"${id}","step_id":"brief"`);
    const wrapped = { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: card } };
    for (const host of ['claude', 'codex', 'gemini'])
      expect(await hook('session-start', host, { source: 'compact' })).toEqual(wrapped);
    expect(await hook('session-start', 'copilot')).toEqual({ additionalContext: card, ...wrapped });
    expect(await hook('session-start', 'cursor', { workspace_roots: [p.root] }, { cwd: p.home })).toEqual({
      additional_context: card,
    });
    expect(contents(p.path('tasks', id))).toEqual(before);
  });

  it('says nothing in an unattended run, or with no task', async () => {
    const { p, hook } = await withTask();
    expect(await hook('session-start', 'claude', {}, { env: { ...p.env, OWL_RUN: '1' } })).toBeUndefined();
    await p.api.abandonTask({ reason: 'No' });
    expect(await hook('session-start', 'claude')).toBeUndefined();
  });
});

describe('the tool hook', () => {
  it("refuses edits of Owl's state, by any path, and no others", async () => {
    const { p, id, hook, state } = await withTask();
    fs.symlinkSync(p.path(state), p.path('link'));
    const refuses = async (file_path, tool_name = 'Write') =>
      Boolean(await hook('pre-tool', 'claude', { tool_name, tool_input: { file_path, content: state } }));
    const guarded = [state, p.path(state), `docs/../tasks/${id}/events.jsonl`, 'tasks/index.yaml', 'link'];
    for (const path of [...guarded, '.owl/machines/new.json', `tasks/archive/2030-01-01-${id}-a/task.yaml`])
      expect(await refuses(path), path).toBe(true);
    for (const path of [`tasks/${id}/brief.md`, 'src/task.yaml', 'tasks/deploy/task.yaml', '.owl/overlays/plan.md'])
      expect(await refuses(path), path).toBe(false);
    expect(await refuses(state, 'Read')).toBe(false);
  });

  it("reads each host's calls, and answers in its form", async () => {
    const { p, hook, state } = await withTask();
    const command = `*** Begin Patch\n*** Add File: a.js\n+a\n*** Update File: ../${state}\n@@\n*** End Patch`;
    expect(
      await hook('pre-tool', 'codex', { cwd: p.path('docs'), tool_name: 'apply_patch', tool_input: { command } }),
    ).toMatchObject({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny' } });
    expect(await hook('pre-tool', 'gemini', { tool_name: 'replace', tool_input: { file_path: state } })).toEqual({
      decision: 'deny',
      reason: expect.stringContaining('owl next'),
    });
    for (const toolArgs of [{ path: state }, JSON.stringify({ path: state })])
      expect(await hook('pre-tool', 'copilot', { toolName: 'edit', toolArgs })).toMatchObject({
        permissionDecision: 'deny',
      });
  });

  it("has the user asked before a person's decision, where the host has no setting for it", async () => {
    const { hook } = await withTask();
    const answer = async (command) => (await hook('pre-tool', 'cursor', { command }))?.permission;
    for (const command of ['cd x && owl --json approve brief', 'owl step retry a', 'owl task release T --force'])
      expect(await answer(command), command).toBe('ask');
    for (const command of ['owl next', 'owl task release T; git push --force'])
      expect(await answer(command), command).toBeUndefined();
  });
});

describe('an installed hook', () => {
  it('is silent and succeeds outside a project, on bad input, and with a broken config', async () => {
    const { p } = await withTask();
    const run = (event, options) => p.run(['hook', event, '--host', 'claude'], options);
    const results = [
      run('session-start', { cwd: p.home }),
      run('pre-tool', { input: '{"a' }),
      run('pre-tool', { input: 'null' }),
    ];
    p.write('.owl/config.yaml', '[');
    for (const result of [...results, run('session-start')])
      expect(result).toMatchObject({ status: 0, stdout: '', stderr: '' });
  });

  it('calls Owl, and is silent and succeeds where owl is missing or fails', async () => {
    const { p, id } = await withTask();
    await p.api.init({ agent: ALL });
    const files = ['.claude/settings', '.codex/hooks', '.gemini/settings', '.cursor/hooks', '.github/hooks/owl'];
    for (const file of files) {
      const lines = JSON.stringify(json(p, `${file}.json`)).match(/(?<=")owl hook [^"]+/g);
      const run = (line, script) =>
        spawnSync('/bin/sh', ['-c', line], {
          cwd: p.root,
          env: { ...p.env, PATH: pathWith(script) },
          encoding: 'utf8',
        });
      expect(run(lines[0], realOwl).stdout, file).toContain(id);
      for (const line of lines)
        for (const script of [undefined, 'echo Unknown command >&2; exit 2'])
          expect(run(line, script), line).toMatchObject({ status: 0, stdout: '', stderr: '' });
    }
  });

  it("works as OpenCode's plugin, which does nothing where owl is missing", async () => {
    const { p, id, state } = await withTask();
    await p.api.init({ agent: ['opencode'] });
    p.write('plugin.mjs', p.read('.opencode/plugins/owl.js'));
    p.write(
      'host.mjs',
      `const hooks = await (await import('./plugin.mjs')).OwlHooks({ directory: '.' });
       const system = [];
       await hooks['experimental.chat.system.transform']({ sessionID: 's' }, { system });
       await hooks['tool.execute.before']({ tool: 'write' }, { args: { filePath: '${state}' } }).catch(() => system.push('refused'));
       console.log(JSON.stringify(system));`,
    );
    const run = (PATH) =>
      JSON.parse(spawnSync(process.execPath, ['host.mjs'], { cwd: p.root, env: { ...p.env, PATH } }).stdout);
    expect(run([pathWith(realOwl), p.env.PATH].join(delimiter))).toEqual([expect.stringContaining(id), 'refused']);
    expect(run(pathWith())).toEqual([]);
  });
});

it('logs the host that a command came through', async () => {
  const { p } = await withTask();
  for (const [title, env] of Object.entries({
    B: { CLAUDECODE: '1' },
    C: { GEMINI_CLI: '1', CLAUDE_PROJECT_DIR: '.' },
    D: {},
  }))
    p.ok('task', 'update', '--title', title, { env });
  expect((await p.api.log()).events.slice(-3).map(({ via }) => via)).toEqual(['claude', 'gemini', 'cli']);
});
