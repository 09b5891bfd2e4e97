import type { Step } from '../../workflow/workflow.js';

const ALONE = 'Owl started you for one step of a task, and nobody is here to answer a question.';

export const judgeInstructions = `${ALONE} You are its judge: follow "context", and hold the work to "criteria". Change nothing, and leave "command" to Owl. End your reply with your verdict as one JSON object: {"verdict":"pass|fail","confidence":"high|medium|low","reviewed":["what you examined"],"findings":["where, what and why"]}`;

/** `splits` says that the step writes a decomposition. */
export function builderInstructions(step: Step, readOnly: boolean, splits: boolean): string {
  const hasOutputs = step.creates.length > 0;
  const parts = [
    `${ALONE} Follow "context" and "overlays". Where they say to ask, take the most careful choice and note it.`,
    'If there is a "last_failure", mend that first.',
    ...(readOnly
      ? [
          'Change no file. "diff" is the work so far. Say what you could not check.',
          hasOutputs &&
            'Put the whole text of each of "outputs" in your last reply, between a line <owl-artifact key="KEY"> and a line </owl-artifact>.',
        ]
      : [
          hasOutputs && 'Write each of "outputs" at its path, by its template and rules.',
          step.action !== 'commit' && '`owl verify` tries the checks at no cost.',
          'When the work is done, end: Owl hands the step in.',
        ]),
    splits && 'Do not create the children: Owl makes them from the decomposition.',
    'Do no other step, and give no verdict or approval.',
    step.optional && 'If the step is not needed, end your reply with {"skip":"why"}.',
    'If it cannot be done, end your reply with {"fail":"what stood in the way"}.',
  ];
  return parts.filter(Boolean).join(' ');
}
