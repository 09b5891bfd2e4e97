import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readFrontMatter } from '../artifact/front-matter.js';
import { OwlError } from '../errors.js';
import { invalid, operation } from '../operations/operation.js';
import type { Session } from '../operations/session.js';
import { ifPresent, namesIn, readAuthored } from '../project/files.js';
import { SKILL_FILE } from '../project/skills.js';
import { inFile } from '../workflow/problem.js';
import { rootFor } from './init.js';
import { checkBody } from './skill/body.js';
import { error } from './skill/fault.js';
import { checkHeader } from './skill/header.js';
import { checkRivals } from './skill/rivals.js';

/** In any letter case, so that a misnamed file is reported and not passed over. */
const skillFilesIn = (folder: string) =>
  namesIn(folder).flatMap((name) => (name.toLowerCase() === SKILL_FILE.toLowerCase() ? join(folder, name) : []));

function skillFilesAt(path: string): string[] {
  if (ifPresent(() => statSync(path))?.isFile()) return [path];
  const own = skillFilesIn(path);
  return own.length ? own : namesIn(path).flatMap((name) => skillFilesIn(join(path, name)));
}

function check({ cwd, options, env }: Session, file: string) {
  const text = readAuthored(file) ?? '';
  const front = inFile(file, () => readFrontMatter(text));
  const folder = dirname(file);
  const misnamed = error(
    'wrong_file_name',
    1,
    `Hosts look only for ${SKILL_FILE}.`,
    `Save it as <name>/${SKILL_FILE}.`,
  );
  return [
    ...(basename(file) === SKILL_FILE ? [] : [misnamed]),
    ...checkHeader(text, front, basename(folder)),
    ...checkBody(front, folder),
    ...checkRivals(text, folder, rootFor(cwd, options.root), env),
  ]
    .sort((a, b) => a.line - b.line)
    .map((fault) => ({ file, ...fault }));
}

export default operation({
  summary: 'Check skills against the Agent Skills format, and for what hosts treat differently.',
  description: 'It needs no project. Warnings do not fail it.',
  access: 'reads',
  input: { path: { type: 'string', required: true, about: "A skill's folder or file, or a folder of skills." } },
  async run(session, input) {
    const path = resolve(session.cwd, input.path);
    const skills = skillFilesAt(path).sort();
    if (skills.length === 0)
      throw invalid(`There is no skill at ${path}.`, `Name a folder that holds ${SKILL_FILE}, or a folder of those.`);
    const faults = skills.flatMap((file) => check(session, file));
    const errors = faults.filter(({ level }) => level === 'error');
    const warnings = faults.filter(({ level }) => level === 'warning');
    const [first] = errors;
    if (!first) return { valid: true, skills, warnings };
    throw new OwlError('skill_invalid', `${first.file}:${first.line}: ${first.message}`, {
      fix: first.fix,
      details: { errors, warnings },
    });
  },
});
