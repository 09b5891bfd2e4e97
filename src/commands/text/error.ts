import type { OwlError } from '../../errors.js';
import { attemptsText, failureText } from './bundle.js';
import { indent, lines } from './layout.js';

interface Item {
  file?: string;
  path?: string;
  id?: string;
  line?: number;
  message?: string;
  description?: string;
  reason?: string;
  fix?: string;
  missing_steps?: string[];
  trace?: string[];
}

/** The lists in an error's details that a person needs in full. */
function listed({
  file,
  errors,
  violations,
  problems,
  fixed,
  ambiguous,
  children,
}: Partial<Record<string, Item[]>> & { file?: string }): string[] {
  const at = (item: Item) =>
    item.line === undefined ? '' : `${item.file && item.file !== file ? `${item.file}:` : 'line '}${item.line}: `;
  const faults = [...(errors ?? []), ...(violations ?? []), ...(problems ?? [])];
  return [
    ...faults.map((item) =>
      lines(
        faults.length > 1 &&
          `${at(item)}${item.message ?? item.description ?? ''}${item.fix ? ` Fix: ${item.fix}` : ''}`,
        indent(lines(item.trace)),
      ),
    ),
    ...(fixed ?? []).map(({ message }) => `Mended: ${message ?? ''}`),
    ...(ambiguous && ambiguous.length > 1 ? ambiguous : []).map(({ path, reason }) => `${path ?? ''}: ${reason ?? ''}`),
    ...(children ?? []).map(
      ({ id, missing_steps }) => `${id ?? ''} lacks ${missing_steps?.join(', ') || 'its promotion'}`,
    ),
  ];
}

export function errorText({ code, message, fix, details }: OwlError): string {
  const evidence = code === 'gate_failed' ? failureText(details) : '';
  const { attempts, max_attempts } = details as { attempts?: number; max_attempts?: number };
  return lines(
    `Error (${code}): ${message}`,
    indent(lines(listed(details as never), evidence)),
    attempts && attemptsText(attempts, max_attempts),
    `Fix: ${fix}`,
  );
}
