export type Level = 'error' | 'warning';

/** One way in which an artifact breaks the rules of its type. */
export interface Violation {
  type: string;
  level: Level;
  /** Counted from 1 in the whole file. */
  line: number;
  description: string;
  fix: string;
}
