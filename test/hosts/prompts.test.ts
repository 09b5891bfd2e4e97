import { join, posix } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { project, repositoryRoot } from '../support/project.js';
import { contents } from './fixtures.js';
import { slipsIn } from './mentions.js';

const textsIn = (folder, pattern) =>
  Object.entries(contents(join(repositoryRoot, folder)))
    .filter(([name, text]) => text !== null && pattern.test(name))
    .map(([name, text]) => [`${folder}/${name}`, text]);

// A name that is no error code is a key, a violation or a setting, which the source or a definition then spells too.
const names = new Set(
  ['src', 'schemas', 'machines', 'seeds']
    .flatMap((folder) => textsIn(folder, /\.(ts|json|yaml)$/))
    .flatMap(([, text]) => text.match(/[a-z]+(_[a-z]+)+/g) ?? []),
);
const isKnown = (name) => names.has(name);
const slipsOf = (texts, ownFlags) =>
  texts.flatMap(([path, text]) => slipsIn(text, { isKnown, ownFlags }).map((slip) => `${path}: ${slip}`));

describe('every command, flag and error code', () => {
  it('that a skill, slash command or prompt mentions is real', () => {
    expect(slipsOf([...textsIn('seeds', /\.md$/), ...textsIn('machines', /\.md$/)], true)).toEqual([]);
  });

  it('that a README or a page of the docs mentions is real', () => {
    const readmes = ['README.md', 'examples/README.md']
      .filter((name) => fs.existsSync(join(repositoryRoot, name)))
      .map((name) => [name, fs.readFileSync(join(repositoryRoot, name), 'utf8')]);
    expect(slipsOf([...readmes, ...textsIn('docs', /\.md$/)], false)).toEqual([]);
  });

  it('that is wrong is found', () => {
    const text =
      '`owl step finish T`, `owl next --strat`, `--nxt`, `gate_broken`, `owl task`, `owl step complete plan --next`\n```sh\ncd a && owl lst # x\n```';
    expect(slipsIn(text, { isKnown, ownFlags: true })).toEqual([
      'owl lst',
      'owl step finish',
      'owl next --strat',
      '--nxt',
      'gate_broken',
    ]);
  });
});

it('every link in the README, the changelog and the docs leads to a file and a heading, and the README to each page', () => {
  const read = (path) => fs.readFileSync(join(repositoryRoot, path), 'utf8').replace(/^```[^]*?^```/gm, '');
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const anchorsOf = (path) => [...read(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
  const pages = textsIn('docs', /\.md$/).map(([path]) => path);
  const links = ['README.md', 'CHANGELOG.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)/g)].map(([, file, anchor]) => ({
      page,
      path: file ? posix.join(posix.dirname(page), file) : page,
      anchor,
    })),
  );
  const leads = ({ path, anchor }) =>
    fs.existsSync(join(repositoryRoot, path)) && (!anchor || anchorsOf(path).includes(anchor));
  expect(links.filter((link) => !leads(link))).toEqual([]);
  expect(links.filter(({ page }) => page === 'README.md').map(({ path }) => path)).toEqual(
    expect.arrayContaining(pages),
  );
});

it('the skills and the prompts with which an agent drives a feature task fit in 10 KB', async () => {
  const p = await project({ git: false });
  const skills = ['orchestrator', 'step-discussion', 'step-execution'].map((name) => `skills/owl-${name}/SKILL.md`);
  const { steps } = parse(p.read('.owl/workflows/feature/workflow.yaml'));
  const size = (path) => Buffer.byteLength(p.read(path));
  const longestPrompt = (step) =>
    Math.max(
      ...Object.values(step.variants ?? [step]).map(({ context_file }) =>
        size(`.owl/workflows/feature/${context_file}`),
      ),
    );
  const sizes = [
    ...['commands/owl-orchestrator.md', 'skills/_owl_conventions.md', ...skills].map((path) => size(`.claude/${path}`)),
    ...steps.map(longestPrompt),
  ];
  expect(sizes.reduce((sum, bytes) => sum + bytes)).toBeLessThanOrEqual(10_000);
});
