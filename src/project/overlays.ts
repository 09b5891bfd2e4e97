import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { withUnixLines } from '../artifact/text.js';
import { inside, isWithin, portable } from './containment.js';
import { readAuthored } from './files.js';
import type { Project } from './project.js';

const LONG_OVERLAY_BYTES = 8192;

export interface Overlay {
  source: string;
  body: string;
  warning: 'too_long' | null;
}

/** The project's own instructions for a step: by convention, then for the variant, then from the config. */
export function readOverlays({ root, roles, config }: Project, step: string, variant: string | undefined): Overlay[] {
  const names = variant ? [step, `${step}/${variant}`] : [step];
  const paths = [
    ...names.flatMap((name) => [inside(roles.control, `overlays/${name}.md`), inside(roles.docs, `ai/${name}.md`)]),
    ...(config.context_overlays[step] ?? []).map((path) => resolve(root, path)),
  ];
  const seen = new Set<string>();
  return paths.flatMap((path) => {
    const body = withUnixLines(readAuthored(path) ?? '');
    if (!body.replace(/<!--[^]*?(-->|$)/g, '').trim()) return [];
    const file = realpathSync.native(path);
    if (seen.has(file)) return [];
    seen.add(file);
    const source = isWithin(root, path) ? portable(root, path) : path;
    const warning = Buffer.byteLength(body) > LONG_OVERLAY_BYTES ? ('too_long' as const) : null;
    // The comment that opens a stub is for whoever fills it in.
    return [{ source, body: body.replace(/^<!--[^]*?-->\n*/, ''), warning }];
  });
}
