import { join } from 'node:path';
import fs from 'fs-extra';
import { hashText } from '../../src/hash.js';
import { Project, scratch } from '../support/project.js';

export const SKILLS = [
  'cli',
  'init',
  'orchestrator',
  'step-discussion',
  'step-execution',
  'author',
  'clarify',
  'purpose',
].map((name) => `owl-${name}`);
export const COMMANDS = [
  ...SKILLS,
  'owl-task-create',
  'owl-task-status',
  'owl-task-next',
  'owl-workflow-show',
  'owl-flow',
];
export const ALL = ['claude', 'opencode', 'codex', 'gemini', 'copilot', 'cursor', 'codecompanion'];

/** A git repository with these files committed, and no Owl yet. */
export function repository(files = {}) {
  const p = new Project(scratch());
  for (const [path, text] of Object.entries({ 'README.md': '# Sample\n', ...files })) p.write(path, text);
  p.git('init', '--quiet', '--initial-branch=main');
  p.identify();
  p.commitAll('Begin');
  return p;
}

/** Every file and folder outside `.git`, with each file's text. */
export function contents(root) {
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => !/^\.git(\/|$)/.test(name));
  return Object.fromEntries(
    names
      .sort()
      .map((name) => [name, fs.statSync(join(root, name)).isFile() ? fs.readFileSync(join(root, name), 'utf8') : null]),
  );
}

export const json = (p, path) => JSON.parse(p.read(path));

export function editManifest(p, edit) {
  const manifest = json(p, '.owl/manifest.json');
  edit(manifest);
  p.write('.owl/manifest.json', JSON.stringify(manifest));
}

/** Leaves a file as an earlier Owl would have installed it. */
export function age(p, path, text = 'Old\n') {
  p.write(path, text);
  editManifest(p, ({ files }) => (files[path] = hashText(text)));
}

export const commitSteps = [{ id: 'build' }, { id: 'ship', action: 'commit' }];

export const lastCommit = (p) => p.git('show', '--format=', '--name-only', '--no-renames', 'HEAD').split('\n');
