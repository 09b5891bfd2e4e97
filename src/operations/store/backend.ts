// The setting that says which store is in use.
import { readFileSync, rmSync } from 'node:fs';
import { parseJson } from '../../json.js';
import { configPath } from '../../project/config.js';
import { inside } from '../../project/containment.js';
import { withValue } from '../../project/documents.js';
import { ifPresent, readText, replaceFile } from '../../project/files.js';
import { openProject, type Project, readConfigText } from '../../project/project.js';
import type { Checkout } from '../../store/filesystem/checkout.js';

export type Backend = Project['config']['settings']['storage']['backend'];

export async function setKey({ root, config }: Project, checkout: Checkout): Promise<void> {
  if (openProject(root).config.project.key === config.project.key) return;
  const file = configPath(root);
  await checkout.change((write) =>
    write(file, withValue(readConfigText(root), file, ['project', 'key'], config.project.key)),
  );
}

/** A config that is as the last move left it gets back the very text that it had before. */
export async function switchTo(backend: Backend, { root, roles }: Project, checkout: Checkout): Promise<void> {
  if (openProject(root).config.settings.storage.backend === backend) return;
  const [file, memo] = [configPath(root), inside(roles.local_state, 'config-before-move.json')];
  const before = ifPresent(() => readFileSync(file, 'utf8')) ?? '';
  const last = parseJson(readText(memo) ?? '') as { before: string; after: string } | undefined;
  const isReturn = last?.after === before;
  const after = isReturn
    ? last.before
    : withValue(readConfigText(root), file, ['settings', 'storage', 'backend'], backend);
  if (!isReturn) replaceFile(memo, JSON.stringify({ before, after }));
  await checkout.change((write) => write(file, after));
  if (isReturn) rmSync(memo);
}
