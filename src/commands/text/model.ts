import type { checkWorkflow } from '../../operations/definitions/proof.js';
import { lines } from './layout.js';

export function modelText({ findings, unchecked }: Awaited<ReturnType<typeof checkWorkflow>>['model']): string {
  return lines(
    findings.map(({ line, message }) => `To mend at line ${line}: ${message}`),
    unchecked,
  );
}
