import { artifactInvalid, checkArtifact } from '../engine/artifact-checks.js';
import { loadTask } from '../engine/load.js';
import { taskAndPart } from '../engine/target.js';
import { task } from '../fields.js';
import { operation } from '../operation.js';

export default operation({
  summary: "Check an artifact against its type's rules.",
  access: 'reads',
  input: { task, artifact: { type: 'string', about: "An artifact's key. The default is all that have been written." } },
  async run(session, input) {
    const named = await taskAndPart(session, input.task, input.artifact, 'artifacts');
    const loaded = await loadTask(session, named.task);
    const keys = named.part === undefined ? [...loaded.workflow.artifacts.keys()] : [named.part];
    const all = await Promise.all(keys.map((key) => checkArtifact(loaded, key, false)));
    const checked = all.filter(
      ({ key, exists }) => exists || named.part !== undefined || loaded.context.artifacts[key]?.hash,
    );
    if (checked.some(({ valid }) => !valid)) throw artifactInvalid(loaded, checked);
    const artifacts = checked.map(({ key, path, exists }) => ({ key, path, exists }));
    const violations = checked.flatMap(({ key, violations: warnings }) =>
      warnings.map((warning) => ({ ...warning, artifact: key })),
    );
    return { valid: true, violations, artifacts, ...(named.part !== undefined && { artifact: artifacts[0] }) };
  },
});
