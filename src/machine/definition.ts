import type { ActionCall } from './actions.js';
import type { guards } from './guards.js';
import type { Context, TaskEvent } from './state.js';

type Guards = typeof guards;

type GuardCall = {
  [Name in keyof Guards]: Parameters<Guards[Name]> extends [unknown, infer Params]
    ? { type: Name; params: Params }
    : { type: Name };
}[keyof Guards];

export interface Transition {
  target?: string;
  guard?: GuardCall;
  actions?: ActionCall[];
}

/** The part of XState's configuration that Owl uses. All of it is JSON. */
export interface StateDefinition {
  type?: 'parallel';
  description?: string;
  initial?: string;
  entry?: ActionCall[];
  always?: Transition[];
  on?: Partial<Record<TaskEvent['type'], Transition>>;
  states?: Record<string, StateDefinition>;
}

export interface MachineDefinition extends StateDefinition {
  id: string;
  context: Context;
}

/** The actions that run around those of every command. */
export interface Frame {
  before: ActionCall[];
  after: ActionCall[];
}

/** The items, if the condition holds. */
export const only = <T>(condition: unknown, ...items: T[]): T[] => (condition ? items : []);
