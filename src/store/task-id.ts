const CROCKFORD = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

export const TASK_ID = /TASK-[0-9A-Z]{4,}/;

export function taskIdFrom(random: Uint8Array): string {
  return `TASK-${[...random.subarray(0, 6)].map((byte) => CROCKFORD.charAt(byte % 32)).join('')}`;
}

/** What a person typed, as the start of an id. Crockford's alphabet reads I and L as 1, and O as 0. */
export function idPrefix(typed: string): string {
  const code = typed
    .trim()
    .toUpperCase()
    .replace(/^TASK-/, '');
  return `TASK-${code.replace(/[IL]/g, '1').replaceAll('O', '0')}`;
}
