import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { project, refusal, scratch } from '../support/project.js';

const files = {
  'package.json': '{"name":"sample"}\n',
  'src/a.js': 'const a = "```";\n',
  'notes/one.md': 'First note\n',
  'notes/two.md': 'Second note\n',
  '.gitignore': 'build/\n',
};

describe('context', () => {
  it('has the tree, the most-changed files, the manifests and each named file once', async () => {
    const p = await project({ files });
    p.write('src/a.js', `${files['src/a.js']}// Again.\n`);
    p.commitAll();
    p.write('.contextdump', '\uFEFF# For agents\r\n./src/a.js\r\nnotes/  # all of them\r\n');
    const { text, included } = p.ok('context', '--include', 'src/a.js');
    expect(included.map(({ path }) => path)).toEqual(['src/a.js', 'notes/one.md', 'notes/two.md', 'package.json']);
    expect(text).toMatch(/notes\/: one.md, two.md[^]*\n2 src\/a.js\n[^]*````\nconst a[^]*"sample"/);
    expect(text).not.toContain('.owl/');
    expect(p.run(['context', '--include', 'src/a.js']).stdout).toBe(text);
  });

  it.each([true, false])('leaves out what it must even when it is named, with git: %s', async (git) => {
    const p = await project({ files, git });
    const outside = scratch();
    fs.outputFileSync(`${outside}/file.txt`, 'HIDDEN');
    const key = '-----BEGIN PRIVATE KEY-----\nHIDDEN\n';
    const hidden = { '.env': 'HIDDEN', 'build/out.js': 'HIDDEN', 'a.png': 'HIDDEN\0', 'key.txt': key };
    for (const [path, text] of Object.entries(hidden)) p.write(path, text);
    p.write('late.txt', `${'line\n'.repeat(15_000)}${key}`);
    if (git) p.git('add', '--force', 'build/out.js');
    const links = { 'out.txt': `${outside}/file.txt`, folder: outside, 'env.txt': '.env', 'built.js': 'build/out.js' };
    for (const [path, target] of Object.entries(links)) fs.symlinkSync(target, p.path(path));
    const include = [
      ...Object.keys({ ...hidden, ...links }),
      'folder/file.txt',
      `${outside}/file.txt`,
      '../x',
      'late.txt',
    ];
    const named = await p.api.context({ include, max_bytes: 400_000 });
    expect(named.left_out.map(({ path }) => path).sort()).toEqual(include.toSorted());
    expect(named.text).not.toContain('HIDDEN');
    expect((await p.api.context({ include: ['**'], max_bytes: 400_000 })).text).not.toContain('HIDDEN');
    expect((await p.api.context()).text).not.toMatch(/\.env|build|a\.png|key\.txt|out\.txt/);
  });

  it('keeps to its size, and says what it cut', async () => {
    const p = await project({ files: { ...files, 'big.md': '限'.repeat(50_000) } });
    for (let file = 0; file < 400; file++) p.write(`lib/${'長'.repeat(file % 20)}x/${file}.js`, '😀'.repeat(file));
    for (const max_bytes of [1000, 2345, 24_000]) {
      const { text, included, left_out } = await p.api.context({ include: ['big.md', 'lib'], max_bytes });
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(max_bytes);
      expect(text).not.toContain('\uFFFD');
      expect(included[0]).toEqual({ path: 'big.md', cut: true });
      expect(left_out.at(-1).reason).toBe('no room');
    }
  });

  it('replaces only its own unedited snapshot, and does not quote it', async () => {
    const p = await project({ files });
    await p.api.context({ out: 'context.md' });
    const first = p.read('context.md');
    await p.api.context({ out: 'context.md' });
    expect(p.read('context.md')).toBe(first);
    p.write('context.md', `${first}My note\n`);
    for (const out of ['context.md', 'package.json', 'src'])
      expect((await refusal(p.api.context({ out }))).code).toBe('already_exists');
    expect(p.read('context.md')).toContain('My note');
    expect((await refusal(p.api.context({ out: '../out.md' }))).code).toBe('path_outside_root');
    expect((await refusal(p.api.context({ out: '.git/new' }))).code).toBe('invalid_arguments');
  });
});
