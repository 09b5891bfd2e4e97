// Stand-in agents: real programs that `owl run` starts, whose behaviour is a function written in the test.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import { project, scratch } from '../support/project.js';
import { samples } from '../support/samples.js';

const PRELUDE = `
const fs = require('node:fs');
const path = require('node:path');
const { spawn, spawnSync } = require('node:child_process');
const stdin = fs.readFileSync(0, 'utf8');
const bundle = JSON.parse(stdin);
const { env } = process;
const note = (file, value) => fs.appendFileSync(path.join(__dirname, file), JSON.stringify(value) + '\\n');
const notes = (file) => {
  const name = path.join(__dirname, file);
  return fs.existsSync(name) ? fs.readFileSync(name, 'utf8').trim().split('\\n').map((line) => JSON.parse(line)) : [];
};
const same = (call) => ['OWL_TASK', 'OWL_STEP', 'OWL_ROLE'].every((name) => call.env[name] === env[name]);
const round = notes('calls').filter(same).length + 1;
note('calls', { stdin, bundle, env, cwd: process.cwd(), pid: process.pid, args: process.argv.slice(2) });
const write = (file, text) => {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
};
const agent = {
  bundle, env, round, samples, note, notes, write, spawn, spawnSync,
  step: env.OWL_STEP,
  isJudge: env.OWL_ROLE === 'judge',
  say: (value) => fs.writeSync(1, (typeof value === 'string' ? value : JSON.stringify(value)) + '\\n'),
  pass: { verdict: 'pass', confidence: 'high', reviewed: ['the diff'] },
  writeOutputs: () => bundle.outputs.forEach(({ key, path }) => write(path, samples[key] + '\\nRound ' + round + '.\\n')),
  hang: () => setInterval(() => {}, 1000),
  owl(...args) {
    const result = JSON.parse(spawnSync('owl', [...args, '--json'], { encoding: 'utf8' }).stdout);
    note('results', result);
    return result;
  },
};`;

/** A folder of links to system tools, so that no real agent and no installed Owl can be on the PATH. */
function toolsFolder(folder) {
  fs.ensureSymlinkSync(process.execPath, join(folder, 'node'));
  for (const tool of ['git', 'ps', 'awk', 'sh']) {
    const found = execFileSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' }).trim();
    fs.ensureSymlinkSync(found, join(folder, tool));
  }
  return folder;
}

/**
 * A project with an agent. `behaviour` runs in the agent's process, so it can use nothing but its argument. With
 * `host`, it takes the place of that built-in host's program.
 */
export async function withAgent(behaviour, { host, ...options } = {}) {
  const made = await project(options);
  const folder = toolsFolder(scratch('owl-agent-'));
  const program = join(folder, host ?? 'agent.cjs');
  const become = (next) =>
    fs.writeFileSync(
      program,
      `#!/usr/bin/env node\nconst samples = ${JSON.stringify(samples)};${PRELUDE}\n(${next})(agent);`,
      { mode: 0o755 },
    );
  become(behaviour);
  made.env.PATH = folder;
  const set = (key, value) => made.api.setConfig({ key: `settings.${key}`, value: JSON.stringify(value) });
  if (!host) await set('agents.standin.command', [process.execPath, program]);
  const notes = (file) =>
    fs.existsSync(join(folder, file))
      ? fs
          .readFileSync(join(folder, file), 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];
  return Object.assign(made, {
    become,
    set,
    notes,
    tell: (file) => fs.appendFileSync(join(folder, file), 'true\n'),
    calls: () => notes('calls'),
    roles: () => notes('calls').map(({ env }) => `${env.OWL_STEP} ${env.OWL_ROLE}`),
    go: (...args) => made.start('run', ...args, '--agent', host ?? 'standin'),
    attempts: async (task, step) => (await made.api.status({ task })).steps.find(({ id }) => id === step).attempts ?? 0,
  });
}

/** A zombie that nothing has reaped counts as ended. */
export function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}

export const artifacts = (...keys) => ({ artifacts: Object.fromEntries(keys.map((key) => [key, { type: key }])) });
