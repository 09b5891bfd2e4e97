import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { OPTIONAL_SKILLS } from '../../src/hosts/profiles.js';
import { Project, project, refusal, repositoryRoot, scratch } from '../support/project.js';

const skill = (header = 'name: notes\ndescription: Write notes.', body = 'Write them.') =>
  `---\n${header}\n---\n${body}\n`;
const optionalIn = (folder) =>
  OPTIONAL_SKILLS.filter((name) => fs.existsSync(join(folder, '.claude/skills', name, 'SKILL.md')))
    .map((name) => name.slice(4))
    .sort();

describe('a profile', () => {
  it.each([
    [undefined, ['clarify', 'purpose']],
    ['dev', ['clarify', 'diagrams', 'purpose', 'skill-creator']],
    ['research', ['clarify', 'purpose', 'thinking']],
    ['all', ['clarify', 'diagrams', 'purpose', 'skill-creator', 'thinking']],
  ])('of %s installs its skills and /owl-flow, and no further workflow', async (profile, skills) => {
    const p = new Project(scratch());
    await p.api.init({ profile });
    expect(optionalIn(p.root)).toEqual(skills);
    expect(p.exists('.claude/commands/owl-thinking.md')).toBe(skills.includes('thinking'));
    expect(p.exists('.claude/commands/owl-flow.md')).toBe(true);
    expect((await p.api.listWorkflows()).total).toBe(2);
  });

  it('is remembered, with the skills that were added to it', () => {
    const p = new Project(scratch());
    p.ok('init', '--profile', 'research', '--skill', 'diagrams');
    p.ok('init', '--skill', 'owl-skill-creator,diagrams');
    fs.removeSync(p.path('.claude/skills'));
    p.ok('upgrade');
    expect(optionalIn(p.root)).toHaveLength(5);
  });

  it('that is smaller takes skills away, except one that was edited', async () => {
    const p = new Project(scratch());
    await p.api.init({ profile: 'all' });
    p.write('.claude/skills/owl-thinking/SKILL.md', 'Mine');
    const { kept } = await p.api.init({ profile: 'core' });
    expect(optionalIn(p.root)).toEqual(['clarify', 'purpose', 'thinking']);
    expect(kept).toMatchObject([{ path: '.claude/skills/owl-thinking/SKILL.md' }]);
  });

  it("takes none of another project's skills out of the home folder", async () => {
    const first = new Project(scratch());
    await first.api.init({ scope: 'global', profile: 'research' });
    await new Project(first.home, first.home).api.init({ scope: 'global', skill: ['diagrams'] });
    await new Project(scratch(), first.home).api.init({ scope: 'global' });
    await first.api.upgrade({ scope: 'global' });
    expect(optionalIn(first.home)).toEqual(['clarify', 'diagrams', 'purpose', 'thinking']);
    await first.api.uninstall({ scope: 'global' });
    expect(optionalIn(first.home)).toEqual([]);
  });

  it('with a misspelt skill is refused before anything is written', async () => {
    const p = new Project(scratch());
    expect((await refusal(p.api.init({ skill: ['diagram'] }))).message).toContain('"owl-diagrams"');
    expect(fs.readdirSync(p.root)).toEqual([]);
  });
});

it('the purpose reaches a brief by the command that its skill gives', async () => {
  const p = await project();
  p.write('docs/purpose.md', 'G1: Halve the time to a first export.\n');
  const [, key, value] = /`owl config set (\S+) '(.*?)'`/.exec(p.read('.claude/skills/owl-purpose/SKILL.md'));
  p.ok('config', 'set', key, value);
  const { bundle } = await p.api.createTask({ title: 'Export', start: true });
  expect(bundle.overlays).toMatchObject([{ body: expect.stringContaining('G1') }]);
});

it("a step is routed to the first of its skills that is installed, the project's copy first", async () => {
  const p = await project();
  const task = await p.task([{ id: 'build', uses: ['team-tdd', 'notes'] }]);
  const uses = () => p.ok('step', 'show', task, 'build').bundle.uses;
  expect(uses()).toEqual({ skill: null, missing: ['team-tdd', 'notes'] });

  const atHome = join(p.home, '.config/opencode/skills/notes/SKILL.md');
  fs.outputFileSync(atHome, skill());
  expect(uses()).toEqual({ skill: 'notes', path: atHome, missing: ['team-tdd'] });
  p.write('.agents/skills/notes/SKILL.md', skill());
  expect(uses().path).toBe(p.path('.agents/skills/notes/SKILL.md'));

  await p.api.startStep({ task, step: 'build' });
  const started = (await p.api.log({ task })).events.find(({ type }) => type === 'step.started');
  expect(started.uses).toEqual({ skill: 'notes', missing: ['team-tdd'] });

  fs.symlinkSync(join(atHome, '..'), p.path('.claude/skills/team-tdd'));
  expect(uses()).toMatchObject({ skill: 'team-tdd', missing: [] });
});

describe('skill validate', () => {
  async function faults(text, others = {}) {
    const p = new Project(scratch());
    for (const [path, content] of Object.entries({ '.claude/skills/notes/SKILL.md': text, ...others }))
      p.write(path, content);
    const result = await p.api.validateSkill({ path: '.claude/skills/notes' }).catch(({ details }) => details);
    return [...(result.errors ?? []), ...result.warnings].map(({ level, code, line }) => `${level} ${code} ${line}`);
  }
  const withKey = (line) => skill(`name: notes\ndescription: Write notes.\n${line}`);
  const withBody = (body) => skill(undefined, body);

  it('finds nothing in the skills that Owl ships, as written or as installed', async () => {
    const p = new Project(scratch());
    await p.api.init({ profile: 'all', agent: ['claude', 'codex', 'opencode'] });
    for (const path of [join(repositoryRoot, 'seeds/skills'), '.claude/skills', '.agents/skills', '.opencode/skills']) {
      const { skills, warnings } = await p.api.validateSkill({ path });
      expect(skills.length).toBeGreaterThanOrEqual(11);
      expect(warnings).toEqual([]);
    }
  });

  it.each([
    ['error missing_front_matter 1', 'Write notes.'],
    ['error missing_front_matter 1', `\n${skill()}`],
    ['error invalid_front_matter 1', '---\nname: notes\n'],
    ['error invalid_front_matter 3', skill('name: notes\ndescription: Use when: asked')],
    ['error missing_key 3', skill('name: notes\ndescription:')],
    ['error missing_key 2', skill('description: Write notes.')],
    ['error invalid_name 2', skill('name: my--notes\ndescription: Write notes.')],
    ['error name_mismatch 2', skill('name: memos\ndescription: Write notes.')],
    ['error too_long 3', skill(`name: notes\ndescription: ${'x'.repeat(1025)}`)],
    ['error invalid_type 4', withKey('metadata: { version: 1.0 }')],
    ['error invalid_type 4', withKey('allowed-tools: [Read]')],
    ['warning cut_description 3', skill('name: notes\ndescription: Post to #general daily.')],
    ['warning host_key 4', withKey('model: opus')],
    ['warning unknown_key 4', withKey('licence: MIT')],
    ['warning runs_command 6', withBody('```\nStatus: !`git status`\n```')],
    ['warning numbered_argument 5', withBody("Run `awk '{print $1}'`.")],
    ['warning argument_placeholder 5', withBody('Do $ARGUMENTS.')],
    ['warning attaches_file 5', withBody('See @docs/style.md first.')],
    ['warning broken_link 7', withBody('Write.\n\nSee [more](more.md#top).')],
    ['warning empty_body 4', withBody('')],
    ['warning long_body 5', withBody('Write.\n'.repeat(501))],
  ])('reports %s, however the file was saved', async (fault, text) => {
    expect(await faults(text)).toEqual([fault]);
    expect(await faults(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual([fault]);
  });

  it('takes look-alikes for what they are', async () => {
    const body = [
      'Mail a@example.invalid about @types/node, `done!` and `this`, for \\$5.',
      'See [it](my%20notes.md), [this](#top), [that](https://example.invalid/x) and `[a](b)`.',
      '```\n[a](b.md)\n```',
    ].join('\n');
    const text = skill('name: notes\ndescription: "Use when: asked for #notes" # why\nmetadata: { v: "1" }', body);
    expect(await faults(text, { '.claude/skills/notes/my notes.md': 'More' })).toEqual([]);
  });

  it('names a skill or command that a host may load instead', async () => {
    const others = { '.agents/skills/notes/SKILL.md': withBody('Other.'), '.claude/commands/notes.md': 'Other.' };
    expect(await faults(skill(), others)).toEqual(['warning rival_skill 1', 'warning rival_command 1']);
  });

  it('works outside a project, and shows people every error', () => {
    const p = new Project(scratch());
    p.write('all/notes/SKILL.md', skill());
    p.write('all/memos/skill.md', skill());
    expect(p.ok('skill', 'validate', 'all/notes/SKILL.md').valid).toBe(true);
    expect(p.owl('skill', 'validate', 'nowhere').error.code).toBe('invalid_arguments');
    const { status, stderr } = p.run(['skill', 'validate', 'all']);
    expect(status).toBe(1);
    expect(stderr).toMatch(/skill_invalid[^]*skill\.md:1: Hosts look only[^]*skill\.md:2: The name is "notes"/);
  });
});

it.each(['review', 'security', 'assess', 'research', 'onboard', 'ideate', 'product_brief', 'rfc', 'docs'])(
  'the skills and every prompt with which agents drive a %s task fit in 10 KB',
  async (workflow) => {
    const p = await project({ git: false });
    const size = (path) => fs.statSync(path).size;
    const skills = ['orchestrator', 'step-discussion', 'step-execution'].map((name) => `skills/owl-${name}/SKILL.md`);
    const folder = join(repositoryRoot, 'machines', workflow);
    const { steps } = parse(fs.readFileSync(join(folder, 'workflow.yaml'), 'utf8'));
    const longestPrompt = (step) =>
      Math.max(...Object.values(step.variants ?? [step]).map(({ context_file }) => size(join(folder, context_file))));
    const sizes = [
      ...['commands/owl-orchestrator.md', 'skills/_owl_conventions.md', ...skills].map((path) =>
        size(p.path('.claude', path)),
      ),
      ...steps.map(longestPrompt),
    ];
    expect(sizes.reduce((sum, bytes) => sum + bytes)).toBeLessThanOrEqual(10_000);
  },
);
