import type { WorkflowDefinition } from '../generated/workflow.js';
import { suggest } from '../nearest.js';
import { type Ancestors, promptsOf } from './check-references.js';
import { artifactPath, escapes, TASK_FOLDER, tidyPath, unknownVariables } from './path-template.js';
import type { Finding, Path } from './problem.js';

const STATE_FILE = /(^|\/)(task\.yaml|events\.jsonl|index\.yaml|\.git[^/]*)(\/|$)/i;

function* checkPath(template: string | undefined, path: Path): Generator<Finding> {
  if (template === undefined) return;
  if (escapes(template))
    yield {
      code: 'path_outside_root',
      path,
      message: `"${template}" leads out of its folder. Use a relative path without "..".`,
    };
  else if (STATE_FILE.test(tidyPath(template)) || /(^|[\\/])\.?$/.test(template)) {
    yield {
      code: 'invalid_path',
      path,
      message: `"${template}" is a folder, or a name that Owl or git keeps for itself.`,
    };
  }
  for (const variable of unknownVariables(template)) {
    yield {
      code: 'unknown_variable',
      path,
      message: `${variable} is unknown. A path can use {{task.id}} and {{task.slug}}.`,
    };
  }
}

/** The key of the artifact that a publish rule copies. */
export function publishedArtifact(workflow: WorkflowDefinition, from: string): string | undefined {
  const stored = Object.entries(workflow.artifacts ?? {});
  return stored.find(
    ([key, { storage }]) => storage?.role !== 'docs' && artifactPath(key, storage?.path) === tidyPath(from),
  )?.[0];
}

/** Checks the spelling of every path. Where a link leads is checked when the path is used. */
export function* checkPaths(workflow: WorkflowDefinition, ancestors: Ancestors): Generator<Finding> {
  const taken = new Set<string>();
  function* claim(role: string, template: string, path: Path): Generator<Finding> {
    const place = `${role}/${tidyPath(template).toLowerCase()}`;
    if (taken.has(place))
      yield { code: 'duplicate_path', path, message: `Two files would be stored at "${template}".` };
    taken.add(place);
    yield* checkPath(template, path);
  }

  const artifacts = Object.entries(workflow.artifacts ?? {});
  for (const [key, { storage }] of artifacts) {
    yield* claim(storage?.role ?? 'tasks', storage?.path ?? artifactPath(key, undefined), [
      'artifacts',
      key,
      'storage',
      'path',
    ]);
  }
  const publisher = workflow.steps.find((step) => step.action === 'publish');
  for (const [position, { from, to }] of (workflow.publishes ?? []).entries()) {
    const path = ['publishes', position, 'from'];
    yield* checkPath(from, path);
    yield* claim('docs', to, ['publishes', position, 'to']);
    const key = publishedArtifact(workflow, from);
    const before = publisher ? [publisher.id, ...(ancestors.get(publisher.id) ?? [])] : [];
    if (!key && !escapes(from)) {
      const paths = artifacts.map(([name, { storage }]) => artifactPath(name, storage?.path));
      yield {
        code: 'unknown_artifact',
        path,
        message: `"${from}" is no artifact's path, such as ${TASK_FOLDER}<key>.md. ${suggest(from, paths)}`,
      };
    } else if (
      key &&
      publisher &&
      !workflow.steps.some((step) => step.creates?.includes(key) && before.includes(step.id))
    ) {
      yield { code: 'artifact_not_created', path, message: `No step before "${publisher.id}" creates "${key}".` };
    }
  }
  for (const [position, step] of workflow.steps.entries()) {
    for (const { prompt, path } of promptsOf(step, ['steps', position]))
      yield* checkPath(prompt.context_file, [...path, 'context_file']);
    for (const key of ['writes', 'protect'] as const) {
      const globs = step[key];
      const outside = Array.isArray(globs) ? globs.find((glob) => escapes(glob.replace(/^!?\//, ''))) : undefined;
      if (outside)
        yield {
          code: 'path_outside_root',
          path: ['steps', position, key],
          message: `"${outside}" leads out of the project.`,
        };
    }
  }
}
