import { OwlError } from '../../errors.js';
import { isEnabled, Registry } from '../../project/registry.js';
import { rejectProblems } from '../../workflow/problem.js';
import { readWorkflow } from '../../workflow/read.js';
import { operation } from '../operation.js';

function describe(
  registry: Registry,
  id: string,
): { title?: string; kind?: string; description?: string; use_when?: string; error?: string } {
  try {
    const { text, path } = registry.read(id);
    const { value, problems } = readWorkflow(text, path);
    const {
      title = id,
      kind = 'task',
      description,
      use_when,
    } = (problems.length ? undefined : value) ?? rejectProblems('workflow_invalid', path, problems);
    return { title, kind, description, use_when };
  } catch (error) {
    if (error instanceof OwlError) return { error: error.message };
    throw error;
  }
}

export default operation({
  summary: 'List the workflows that new tasks can use.',
  access: 'reads',
  input: { all: { type: 'boolean', about: 'Also list those that are not enabled.' } },
  async run({ project }, { all }) {
    const registry = new Registry(project, 'workflows');
    const workflows = [...registry.entries]
      .map(([id, entry]) => ({
        id,
        key: id,
        enabled: isEnabled(project, id, entry),
        default: id === project.config.workflow.default,
        source: entry.source,
      }))
      .filter(({ enabled }) => enabled || all)
      .map((entry) => ({ ...entry, ...describe(registry, entry.id) }));
    return { workflows, total: workflows.length };
  },
});
