import { createHash } from 'node:crypto';

/** Identifies a text whatever its line endings, so that a checkout on Windows agrees with one on Linux. */
export function hashText(text: string): string {
  return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex').slice(0, 20);
}
