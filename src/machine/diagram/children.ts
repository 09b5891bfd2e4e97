import { type Box, type Note, type Status, statusText, tones } from './diagram.js';
import { plain } from './label.js';

export interface Child {
  id: string;
  title?: string;
  status: Status;
  progress?: { done: number; total: number };
  /** How many tasks there are below it. */
  descendants?: number;
}

export interface Family {
  children: Child[];
  /** How many to name. The rest are counted. */
  limit: number;
}

function childNote({ id, title, status, progress, descendants }: Child): Note {
  const facts = [
    statusText(status),
    status === 'open' && progress && `${progress.done} of ${progress.total} steps`,
    descendants && `${descendants} below it`,
  ];
  return { kind: tones[status], lead: id, text: `${plain(title ?? '')} (${facts.filter(Boolean).join(', ')})`.trim() };
}

function familyFacts({ children, limit }: Family): Pick<Box, 'tags' | 'notes'> {
  const groups = (['damaged', 'open', 'done', 'abandoned'] as const)
    .map((status) => ({ status, members: children.filter((child) => child.status === status) }))
    .filter(({ members }) => members.length > 0);
  const notes = groups.flatMap(({ members }) => members.slice(0, limit).map(childNote)).slice(0, limit);
  if (children.length > limit) notes.push({ kind: 'event', lead: `and ${children.length - limit} more`, text: '' });
  return {
    tags: children.length ? groups.map(({ status, members }) => `${members.length} ${status}`) : ['none yet'],
    notes,
  };
}

/** A workflow's box says what the children may be. A task's lists them, those that hold it up first. */
export function childrenBox(allowed: string[] | undefined, family: Family | undefined): Box {
  const workflows: Note = { kind: 'event', lead: 'workflows', text: plain(allowed?.join(', ') ?? 'any') || 'none' };
  // A step's id has no capitals, so this one is free.
  return { id: 'Children', name: 'Child tasks', ...(family ? familyFacts(family) : { tags: [], notes: [workflows] }) };
}
