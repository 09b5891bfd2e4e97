import { OwlError } from '../../../errors.js';
import { cleanLabels } from '../../../operations/engine/creation.js';
import { checkoutName } from '../../../project/project.js';
import { type Run, sessionOf } from '../context.js';
import { Outages } from '../outage.js';
import { asOnlyWorker } from './checkout.js';
import { Worker } from './worker.js';

/** `owl run --watch`. An interruption is its normal end, and any other is thrown with the same summary. */
export async function watch<Summary extends object>(
  given: Run,
  label: string[] | undefined,
  say: (news: string) => void,
  summaryOf: (run: Run) => Summary,
) {
  const { project, options } = given;
  const name = options.by || options.env.OWL_ACTOR || checkoutName(project);
  const labels = cleanLabels(label);
  const outages = new Outages(say);
  const run = { ...given, options: { ...options, by: name }, worker: { name, outages } };
  // A store that is out of reach from the start is more likely a mistake than an outage.
  await sessionOf(run).store.stamp();
  return asOnlyWorker(project, async () => {
    say(`${name} works with ${run.agent.name}, within ${run.spending.describe(run.agent)}.`);
    const worker = new Worker(run, outages, say, { name, labels });
    const { code, message, fix, details, cause } = await worker.work().catch((error: unknown) => OwlError.from(error));
    const summary = { ...summaryOf(run), worker: { name, tasks: worker.tasks, unpushed: worker.unpushed } };
    if (details.reason === 'interrupted') return summary;
    const advice = code === 'run_stopped' ? 'Start the worker again, with a higher ceiling to keep it longer.' : fix;
    throw Object.assign(new OwlError(code, message, { fix: advice, details: { ...summary, ...details } }), { cause });
  });
}
