import accept from './accept.js';
import approve from './approve.js';
import reject from './reject.js';
import retry from './retry.js';
import waive from './waive.js';

/** What a person can decide about a step. */
export const decisions = { approve, reject, retry, waive, accept };

export type Choice = keyof typeof decisions;
