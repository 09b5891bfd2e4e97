import { formats } from '../../machine/diagram/draw.js';

/** The inputs that choose how a diagram is drawn. */
export const view = {
  format: { type: 'string', choices: formats, about: 'The default is text. xstate is the machine itself, as JSON.' },
  states: { type: 'boolean', about: 'Draw the full statechart: every state and transition of each step.' },
} as const;
