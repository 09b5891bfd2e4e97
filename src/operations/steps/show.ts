import { requiredSections } from '../../artifact/type.js';
import { readText } from '../../project/files.js';
import { readTierMap } from '../../project/tier-map.js';
import { summariseGate } from '../../workflow/gate.js';
import { readArtifact, typeOf } from '../engine/artifact-files.js';
import { bundleOf, scopeNotePath } from '../engine/bundle.js';
import { loadTask } from '../engine/load.js';
import { stepOrCurrent, taskAndPart } from '../engine/target.js';
import type { Task } from '../engine/task.js';
import { cardStep, task } from '../fields.js';
import { operation } from '../operation.js';
import { routingOf } from '../tasks/ready-steps.js';

/** The bodies that say what the task is for. */
function briefsOf(of: Task): Record<string, string> {
  const briefs = [...of.workflow.artifacts.values()].filter(({ key, type }) => key === 'brief' || type === 'brief');
  const bodies = [
    ['from_parent', of.record.parent_id && readText(scopeNotePath(of.stored.folder))],
    ...briefs.map(({ key }) => [key, readArtifact(of, key)]),
  ];
  return Object.fromEntries(bodies.filter(([, body]) => body)) as Record<string, string>;
}

export default operation({
  summary: 'Show all that a fresh agent needs for a step: its bundle, and the brief.',
  description: "While the step waits for a judge, this is the judge's bundle.",
  access: 'reads',
  input: { task, step: cardStep },
  async run(session, input) {
    const named = await taskAndPart(session, input.task, input.step, 'steps');
    const loaded = await loadTask(session, named.task);
    const step = stepOrCurrent(loaded, named.part);
    if (loaded.statusOf(step) === 'judging')
      return { bundle: await (await import('../engine/judge-bundle.js')).judgeBundleOf(loaded, step) };
    const bundle = await bundleOf(loaded, step);
    const type = step.creates[0] === undefined ? undefined : typeOf(loaded, step.creates[0]);
    const gates = step.gates.map(summariseGate);
    return {
      bundle: {
        ...bundle,
        task: { ...bundle.task, workflow: loaded.workflow.id, artifacts: briefsOf(loaded) },
        step: { ...bundle.step, ...routingOf(loaded, step), model: readTierMap(session.env)[step.tier], gates },
        artifact_template: type
          ? { required_sections: requiredSections(type), frontmatter_schema: type.definition.front_matter ?? {} }
          : null,
        execution_mode: loaded.workflow.definition.execution_mode,
        command: `owl step complete ${loaded.id} ${step.id}`,
      },
    };
  },
});
