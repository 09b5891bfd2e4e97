import { reportType } from '../../artifact/report.js';
import { OwlError } from '../../errors.js';
import { limits } from '../../limits.js';
import { checkSize } from '../../project/files.js';
import { checkClaim } from '../engine/claims.js';
import { loadTask } from '../engine/load.js';
import { stepOrCurrent, taskAndPart } from '../engine/target.js';
import type { Task } from '../engine/task.js';
import { cardStep, task } from '../fields.js';
import { invalid, operation } from '../operation.js';

/** The named step's report, or else that of the last step that has one. */
async function readReport(of: Task, named: string | undefined) {
  for (const step_id of named ? [of.step(named).id] : [...of.workflow.steps.keys()].reverse()) {
    const { path, body } = await of.session.store.report(of.id, step_id);
    if (body !== undefined) return { task_id: of.id, step_id, path, body };
  }
  throw new OwlError('report_not_found', `${named ? `Step ${named} of ` : ''}${of.id} has no report.`, {
    fix: `owl step report ${of.id} ${named ?? '<step>'} --body -`,
  });
}

export default operation({
  summary: "Save or read a subagent's account of a step. A report is no evidence, and passes no gate.",
  access: 'works',
  input: {
    task,
    step: cardStep,
    body: { type: 'document', about: 'The report to save.' },
    validate: {
      type: 'boolean',
      about: 'Refuse a report that breaks the format, instead of saving it with its violations.',
    },
    read: { type: 'boolean', about: 'Return the saved report.' },
    template: { type: 'boolean', about: 'Return a report to fill in.' },
  },
  async run(session, { body, ...input }) {
    if ([body !== undefined, input.read, input.template].filter(Boolean).length !== 1)
      throw invalid('Give one of --body, --read and --template.');
    if (input.template) return { body: reportType.template };
    const named = await taskAndPart(session, input.task, input.step, 'steps');
    const loaded = await loadTask(session, named.task);
    if (body === undefined) return readReport(loaded, named.part);

    const step = stepOrCurrent(loaded, named.part);
    checkSize('The report', Buffer.byteLength(body), limits.artifactBytes);
    const { violations } = (await import('../../artifact/validate.js')).validateArtifact(body, reportType);
    const [first] = violations;
    if (first && (input.validate || !body.trim()))
      throw new OwlError('report_invalid', `Line ${first.line} of the report: ${first.description}`, {
        details: { violations },
      });
    await checkClaim(session, loaded.id);
    const path = await session.store.saveReport(loaded.id, step.id, body);
    return { task_id: loaded.id, step_id: step.id, path, bytes: Buffer.byteLength(body), valid: !first, violations };
  },
});
