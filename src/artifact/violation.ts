export type Level = 'error' | 'warning';

export type ViolationType =
  | 'missing_artifact'
  | 'empty_artifact'
  | 'merge_conflict'
  | 'front_matter_missing'
  | 'front_matter_parse_error'
  | 'front_matter_invalid'
  | 'completion_requirement'
  | 'missing_section'
  | 'empty_section'
  | 'placeholder_text'
  | 'missing_pattern'
  | 'requirement_without_scenario'
  | 'scenario_missing_clause'
  | 'nothing_to_cover'
  | 'uncovered_id'
  | 'unknown_id'
  | 'duplicate_id'
  | 'invalid_outcome'
  | 'missing_reason'
  | 'contradicted_field'
  | 'no_children'
  | 'invalid_child'
  | 'ambiguous_order';

/** One way in which an artifact breaks the rules of its type. The optional keys name what it is about. */
export interface Violation {
  type: ViolationType;
  level: Level;
  /** Counted from 1 in the whole file. */
  line: number;
  description: string;
  fix: string;
  error?: string;
  field?: string;
  section?: string;
  marker?: string;
  pattern?: string;
  pattern_type?: 'regex' | 'substring';
  requirement?: string;
  scenario?: string;
  missing?: string;
  artifact?: string;
  id?: string;
}

type Particulars = Partial<Omit<Violation, 'type' | 'line'>> & Pick<Violation, 'description' | 'fix'>;

export function violation(type: ViolationType, line: number, particulars: Particulars): Violation {
  return { type, level: 'error', line, ...particulars };
}

const MOST = 100;

/** Errors first, then by line. Rules yield lazily, so a file with a million faults costs no more than one with 100. */
export function collect(...rules: Iterable<Violation>[]): Violation[] {
  const found: Record<Level, Violation[]> = { error: [], warning: [] };
  for (const rule of rules) {
    for (const fault of rule) {
      if (found.error.length === MOST) break;
      found[fault.level].push(fault);
    }
  }
  return [found.error, found.warning].flatMap((faults) => faults.sort((a, b) => a.line - b.line)).slice(0, MOST);
}
