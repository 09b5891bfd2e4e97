import { hash } from 'node:crypto';

/** Identifies a text whatever its line endings, so that a checkout on Windows agrees with one on Linux. */
export function hashText(text: string): string {
  return hash('sha256', text.replaceAll('\r\n', '\n')).slice(0, 20);
}
