import { hashText } from '../../hash.js';
import { finishStep } from '../engine/action.js';
import { answerFacts } from '../engine/answer.js';
import { openTask, sendTo } from '../engine/change.js';
import { next, step, task } from '../fields.js';
import { invalid, operation } from '../operation.js';

const filled = (texts: string[] = []) => texts.map((text) => text.trim()).filter(Boolean);

export default operation({
  summary: "Give a judge's verdict on a step.",
  description: 'A verdict of low confidence goes to a person. A failing one costs the step an attempt.',
  access: 'works',
  input: {
    task,
    step,
    verdict: {
      type: 'string',
      required: true,
      choices: ['pass', 'fail'],
      about: 'Whether the work meets the criteria.',
    },
    reviewed: { type: 'strings', required: true, about: 'A file or matter that was examined.' },
    finding: { type: 'strings', about: 'A defect: where, what and why. A failing verdict needs one.' },
    confidence: { type: 'string', required: true, choices: ['high', 'medium', 'low'], about: 'How sure the judge is.' },
    next,
  },
  async run(session, { verdict, confidence, ...input }) {
    const [reviewed, findings] = [filled(input.reviewed), filled(input.finding)];
    if (reviewed.length === 0)
      throw invalid('A verdict must say what was reviewed.', 'Add --reviewed for each file or matter examined.');
    if (verdict === 'fail' && findings.length === 0)
      throw invalid('A failing verdict needs a finding.', 'Add --finding for each defect.');
    const opened = await openTask(session, input.task, { fromAfar: true });
    const named = opened.step(input.step);
    const signature = hashText(findings.toSorted().join('\n'));
    const facts = answerFacts(opened, named, 'judge');
    return finishStep(
      await sendTo(opened, { type: 'step.judged', verdict, confidence, reviewed, findings, signature, ...facts }),
      named,
      input.next,
    );
  },
});
