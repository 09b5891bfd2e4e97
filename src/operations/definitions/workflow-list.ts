import { attempt, OwlError } from '../../errors.js';
import { shippedPath } from '../../installation.js';
import { readText } from '../../project/files.js';
import { isEnabled, Registry, shippedWorkflows } from '../../project/registry.js';
import { rejectProblems } from '../../workflow/problem.js';
import { readWorkflow } from '../../workflow/read.js';
import { page, pageOf } from '../fields.js';
import { operation } from '../operation.js';

function readShipped(id: string) {
  const path = shippedPath(`machines/${id}/workflow.yaml`);
  return { path, text: readText(path) ?? '' };
}

function describe(
  registry: Registry,
  id: string,
): { title?: string; kind?: string; description?: string; use_when?: string; error?: string } {
  const workflow = attempt(() => {
    const { text, path } = registry.entries.has(id) ? registry.read(id) : readShipped(id);
    const { value, problems } = readWorkflow(text, path);
    return value && problems.length === 0 ? value : rejectProblems('workflow_invalid', path, problems);
  });
  if (workflow instanceof OwlError) return { error: workflow.message };
  const { title = id, kind = 'task', description, use_when } = workflow;
  return { title, kind, description, use_when };
}

export default operation({
  summary: 'List the workflows that new tasks can use.',
  access: 'reads',
  input: {
    limit: page.limit,
    all: {
      type: 'boolean',
      about: 'Also list those that are not enabled, and those that Owl ships and `workflow add` installs.',
    },
  },
  async run({ project }, { all, limit }) {
    const registry = new Registry(project, 'workflows');
    const workflows = [...new Set([...registry.entries.keys(), ...(all ? shippedWorkflows() : [])])]
      .map((id) => ({ id, entry: registry.entries.get(id) }))
      .map(({ id, entry }) => ({
        id,
        key: id,
        installed: entry !== undefined,
        enabled: entry !== undefined && isEnabled(project, id, entry),
        default: id === project.config.workflow.default,
        source: entry?.source,
      }))
      .filter(({ enabled }) => enabled || all)
      .map((entry) => ({ ...entry, ...describe(registry, entry.id) }));
    return { workflows: pageOf(workflows, { limit, all: all && limit === undefined }), total: workflows.length };
  },
});
