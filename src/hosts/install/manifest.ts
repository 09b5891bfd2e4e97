import { OwlError } from '../../errors.js';
import { validate } from '../../generated/manifest-validator.js';
import type { Manifest } from '../../generated/manifest.js';
import { ownVersion } from '../../installation.js';
import { parseJson } from '../../json.js';
import { readText } from '../../project/files.js';

export function emptyManifest(): Manifest {
  return { format: 1, version: ownVersion(), hosts: [], files: {}, seeds: {}, shared: {} };
}

export function readManifest(path: string): Manifest {
  const text = readText(path);
  if (text === undefined) return emptyManifest();
  const value = parseJson(text) as Partial<Manifest> | undefined;
  if (Number(value?.format) > 1) throw new OwlError('format_too_new', `A newer Owl wrote ${path}.`);
  if (validate(value)) return value;
  throw new OwlError('config_invalid', `${path} is damaged.`, {
    fix: 'Restore it from git; either side of a conflict will do. Or delete it, and run: owl init',
  });
}

/** A teammate's older Owl must not take a project's files back to its own. */
export function refuseDowngrade({ version }: Manifest): void {
  const own = ownVersion();
  const release = (text: string) => text.replace(/[-+].*/, '');
  if (release(version).localeCompare(release(own), 'en', { numeric: true }) > 0)
    throw new OwlError('format_too_new', `Owl ${version} installed these files, and this is Owl ${own}.`, {
      fix: 'Install the newer Owl, or add --force to go back to the files of this one.',
    });
}

/** Undefined for a manifest that records nothing. */
export function renderManifest(manifest: Manifest): string | undefined {
  const { files, seeds, shared } = manifest;
  return Object.keys({ ...files, ...seeds, ...shared }).length ? `${JSON.stringify(manifest, null, 2)}\n` : undefined;
}
