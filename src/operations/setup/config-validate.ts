import { OwlError } from '../../errors.js';
import { loadArtifactType } from '../../project/artifact-types.js';
import { configPath } from '../../project/config.js';
import { readConfigText } from '../../project/project.js';
import { Registry } from '../../project/registry.js';
import { readTierMap } from '../../project/tier-map.js';
import { loadWorkflow } from '../../project/workflows.js';
import { unknownName } from '../../workflow/check-references.js';
import type { Finding } from '../../workflow/problem.js';
import { parseYaml } from '../../workflow/yaml.js';
import { operation } from '../operation.js';
import { checkConfigReferences } from './config-keys.js';

interface Fault {
  code: string;
  message: string;
  file?: string;
  line?: number;
}

export default operation({
  summary: 'Check the config, the registries, the tier map, and every workflow and artifact type.',
  access: 'reads',
  input: {},
  async run({ project, env }) {
    const { place } = parseYaml(readConfigText(project.root));
    const inConfig = (finding: Finding) => ({ file: configPath(project.root), ...place(finding) });
    const errors: Fault[] = [...checkConfigReferences(project)].map(inConfig);
    const [workflows, artifacts] = [new Registry(project, 'workflows'), new Registry(project, 'artifacts')];
    const steps = new Set<string>();
    const checks: (() => unknown)[] = [
      () => readTierMap(env, { required: true }),
      ...[...artifacts.entries.keys()].map((id) => () => loadArtifactType(artifacts.read(id)).verify()),
      ...[...workflows.entries.keys()].map((id) => () => {
        for (const step of loadWorkflow(project, workflows.read(id)).pin.definition.steps) steps.add(step.id);
      }),
    ];
    for (const check of checks) {
      try {
        await check();
      } catch (error) {
        if (!(error instanceof OwlError)) throw error;
        const { file, errors: problems = [{ code: error.code, message: error.message }] } = error.details as {
          file?: string;
          errors?: Fault[];
        };
        errors.push(...problems.map((problem) => ({ file, ...problem })));
      }
    }
    // A workflow that cannot be read may be the one that has the step.
    for (const step of errors.length ? [] : Object.keys(project.config.context_overlays))
      errors.push(...[...unknownName('unknown_step', ['context_overlays', step], 'step', step, steps)].map(inConfig));
    const distinct = [...new Map(errors.map((error) => [JSON.stringify(error), error])).values()];
    const [first] = distinct;
    if (first)
      throw new OwlError(
        'config_invalid',
        `${first.file ? `${first.file}:${first.line ?? 1}: ` : ''}${first.message}`,
        { details: { errors: distinct } },
      );
    return {
      valid: true,
      errors: [],
      root: project.root,
      workflows: [...workflows.entries.keys()],
      artifact_types: [...artifacts.entries.keys()],
    };
  },
});
