/** An error breaks the Agent Skills format. A warning is something that hosts treat differently, or that wastes context. */
export interface Fault {
  level: 'error' | 'warning';
  code: string;
  line: number;
  message: string;
  fix: string;
}

const fault =
  (level: Fault['level']) =>
  (code: string, line: number, message: string, fix: string): Fault => ({ level, code, line, message, fix });

export const error = fault('error');
export const warning = fault('warning');
