import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { shippedPath } from '../../installation.js';
import { replaceFile } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { runFolder } from './log.js';

/** An environment in which `owl` is this very Owl, however it was installed. */
export function withOwlOnPath(project: Project, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const folder = runFolder(project, 'bin');
  const words = [process.execPath, shippedPath('bin/owl.cjs')];
  const quoted = words.map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  replaceFile(join(folder, 'owl'), `#!/bin/sh\nexec ${quoted.join(' ')} "$@"\n`);
  chmodSync(join(folder, 'owl'), 0o700);
  replaceFile(join(folder, 'owl.cmd'), `@"${words.join('" "').replaceAll('%', '%%')}" %*\r\n`);
  // Windows spells it Path.
  const name = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  return { ...env, [name]: [folder, env[name]].filter(Boolean).join(delimiter) };
}
