import { join } from 'node:path';
import type { Share } from '../generated/manifest.js';
import { hashText } from '../hash.js';
import { operation } from '../operations/operation.js';
import { scope } from './fields.js';
import { readManifest } from './install/manifest.js';
import { formatOf, nameOf } from './install/share.js';
import { homeSite, locate, projectSite, readOwn, shownAt, type Site } from './install/site.js';

export interface Row {
  path: string;
  /** A `seed` is the user's to edit, and a `shared` file is Owl's only in its `entries`. */
  kind: 'file' | 'seed' | 'shared';
  state: 'intact' | 'edited' | 'missing';
  bytes: number;
  entries?: string[];
}

function holdsAll(path: string, text: string, { entries }: Share): boolean {
  const format = formatOf(path);
  format.check(text, path);
  return entries.every((entry) => format.find(text, entry) === 'present');
}

function rowsOf(site: Site): Row[] {
  const { files, seeds, shared } = readManifest(join(site.root, site.manifest));
  const row = (path: string, kind: Row['kind'], isIntact: (text: string) => boolean, own?: string): Row => {
    const file = locate(site, path);
    const text = file && readOwn(file);
    const state = text === undefined ? 'missing' : isIntact(text) ? 'intact' : 'edited';
    return { path: shownAt(site, path), kind, state, bytes: text ? Buffer.byteLength(own ?? text) : 0 };
  };
  const whole = (kind: Row['kind'], hashes: Record<string, string>) =>
    Object.entries(hashes).map(([path, hash]) => row(path, kind, (text) => hashText(text) === hash));
  return [
    ...whole('file', files),
    ...whole('seed', seeds),
    ...Object.entries(shared).map(([path, share]) => ({
      ...row(
        path,
        'shared',
        (text) => holdsAll(path, text, share),
        JSON.stringify(share.entries.map(({ value }) => value)),
      ),
      entries: [...new Set(share.entries.map(nameOf))],
    })),
  ].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export default operation({
  summary: 'List every file and entry that Owl installed, and whether it was edited.',
  access: 'reads',
  input: { scope },
  async run(session, { scope }) {
    const inHome = scope === 'global' || session.project.config.settings.agent_scope === 'global';
    const files = [
      ...(scope === 'global' ? [] : rowsOf(projectSite(session.root))),
      ...(inHome ? rowsOf(homeSite(session.env)) : []),
    ];
    return { files, total: files.length, bytes: files.reduce((sum, { bytes }) => sum + bytes, 0) };
  },
});
