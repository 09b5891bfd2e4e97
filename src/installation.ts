import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A file that ships with Owl. This module runs from `src/` or from a bundle in `dist/`, each one level down. */
export function shippedPath(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

export function ownVersion(): string {
  return (JSON.parse(readFileSync(shippedPath('package.json'), 'utf8')) as { version: string }).version;
}
