import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, readText } from './files.js';

export interface TestCommand {
  argv: string[];
  /** The file that it was inferred from. */
  from: string;
}

/** The command that runs a project's tests, judged from its files. Nothing is run. */
export function detectTestCommand(root: string): TestCommand | undefined {
  const has = (name: string) => existsSync(join(root, name));
  const says = (name: string, pattern: RegExp) => has(name) && pattern.test(textOf(join(root, name)));
  const script = packageScripts(root);
  if (script) {
    const locked = has('pnpm-lock.yaml') ? 'pnpm' : has('yarn.lock') ? 'yarn' : 'npm';
    return {
      argv: [/^(npm|pnpm|yarn)@/.exec(script.packageManager ?? '')?.[1] ?? locked, 'test'],
      from: 'package.json',
    };
  }
  if (has('Cargo.toml'))
    return {
      argv: ['cargo', 'test', ...(says('Cargo.toml', /^\[workspace\]/m) ? ['--workspace'] : [])],
      from: 'Cargo.toml',
    };
  if (has('go.mod')) return { argv: ['go', 'test', './...'], from: 'go.mod' };
  const pytest = (from: string) => ({
    argv: [...(has('uv.lock') ? ['uv', 'run'] : has('poetry.lock') ? ['poetry', 'run'] : []), 'pytest'],
    from,
  });
  const configured =
    ['pytest.ini', 'conftest.py'].find(has) ??
    ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt'].find((name) =>
      says(name, /pytest/),
    );
  if (configured) return pytest(configured);
  const makefile = ['GNUmakefile', 'Makefile', 'makefile'].find((name) =>
    says(name, /^([\w-]+ +)*test( +[\w-]+)* *::?(?!=)/m),
  );
  if (makefile) return { argv: ['make', 'test'], from: makefile };
  const tests = ['tests', 'test', '.'].find((folder) =>
    namesIn(join(root, folder)).some((name) => /^test_.*\.py$|_test\.py$/.test(name)),
  );
  return tests === undefined ? undefined : pytest(`${tests}/`);
}

/** A file of another tool that cannot be read says nothing about the tests. */
function textOf(path: string): string {
  try {
    return readText(path) ?? '';
  } catch {
    return '';
  }
}

function packageScripts(root: string): { packageManager?: string } | undefined {
  try {
    const manifest = JSON.parse(textOf(join(root, 'package.json'))) as {
      scripts?: { test?: string };
      packageManager?: string;
    };
    const script = manifest.scripts?.test;
    return script && !script.includes('no test specified') ? manifest : undefined;
  } catch {
    return undefined;
  }
}
