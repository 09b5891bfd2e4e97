// What every format draws. The views fill it in, and a renderer knows nothing of workflows.
import type { gateClasses } from '../../workflow/gate.js';
import type { StepStatus, TaskStatus } from '../state.js';

export type Status = StepStatus | TaskStatus | 'damaged';

/** A status as far as a mark and a colour can tell it. */
export type Tone = 'idle' | 'active' | 'waiting' | 'done' | 'skipped' | 'stopped';

export type NoteKind = (typeof gateClasses)[keyof typeof gateClasses] | 'condition' | 'repair' | 'action' | 'event';

/** A line in a box, which reads "lead: text". */
export interface Note {
  kind: NoteKind | Tone;
  lead: string;
  text: string;
}

export interface Box {
  /** Unique in its region. */
  id: string;
  name: string;
  title?: string;
  tags: string[];
  notes: Note[];
  status?: Status;
  /** It is a state of the statechart, and has a status only while its region is in it. */
  isState?: true;
  /** It may be passed over. */
  dashed?: boolean;
}

export interface Arrow {
  from: string;
  to: string;
  /** A repair points backwards, and takes no part in ordering the boxes. */
  repair?: boolean;
  label: string[];
}

export interface Region {
  /** Only the regions of a statechart have names. */
  name?: string;
  boxes: Box[];
  arrows: Arrow[];
}

export interface Diagram {
  title: string;
  subtitle: string;
  regions: Region[];
}

export const tones: Record<Status, Tone> = {
  pending: 'idle',
  open: 'active',
  ready: 'active',
  running: 'active',
  acting: 'active',
  judging: 'waiting',
  awaiting_approval: 'waiting',
  done: 'done',
  skipped: 'skipped',
  abandoned: 'skipped',
  stopped: 'stopped',
  damaged: 'stopped',
};

/** Each has a shape of its own, so that nothing depends on colour. */
export const marks: Record<Note['kind'], string> = {
  mechanical: '■',
  judgment: '◆',
  human: '▲',
  condition: '?',
  repair: '↺',
  action: '»',
  event: '·',
  idle: '○',
  active: '●',
  waiting: '◐',
  done: '✓',
  skipped: '⊘',
  stopped: '✗',
};

export const statusText = (status: Status): string => status.replaceAll('_', ' ');

export const noteText = ({ lead, text }: Note): string => (text ? `${lead}: ${text}` : lead);

export const markedText = (note: Note): string => `${marks[note.kind]} ${noteText(note)}`;

export const toneOf = ({ status = 'pending' }: Box): Tone => tones[status];

/** A state is named after its status already. */
export const badgeOf = ({ status, isState }: Box): string | undefined =>
  status && (isState ? 'now' : statusText(status));

/** Whether it is where the task stands. */
export const isCurrent = (box: Box): boolean =>
  box.isState ? box.status !== undefined : ['active', 'waiting', 'stopped'].includes(toneOf(box));

/** A box's tags and status, for the formats that give them a line together. */
export function factsOf(box: Box): string {
  const badge = badgeOf(box);
  return [...box.tags, ...(badge ? [`${marks[toneOf(box)]} ${badge}`] : [])].join(' · ');
}
