import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Project } from '../../project/project.js';
import { Registry } from '../../project/registry.js';
import { unknownName } from '../../workflow/check-references.js';
import type { Finding } from '../../workflow/problem.js';
import { invalid } from '../operation.js';

export function keyPath(key: string): string[] {
  const path = key.split('.');
  if (path.some((part) => part === '' || part in Object.prototype))
    throw invalid(`"${key}" is not a config key.`, 'owl config show');
  return path;
}

export function valueAt(config: unknown, path: string[]): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      value && typeof value === 'object' && Object.hasOwn(value, key)
        ? (value as Record<string, unknown>)[key]
        : undefined,
    config,
  );
}

/** Checks that the workflows and files which the config names exist. */
export function* checkConfigReferences(project: Project): Generator<Finding> {
  const { workflow, settings, context_overlays } = project.config;
  const registered = [...new Registry(project, 'workflows').entries.keys()];
  yield* unknownName('unknown_workflow', ['workflow', 'default'], 'workflow', workflow.default, registered);
  for (const [position, id] of settings.workflows.enabled.entries()) {
    yield* unknownName('unknown_workflow', ['settings', 'workflows', 'enabled', position], 'workflow', id, registered);
  }
  for (const [step, paths] of Object.entries(context_overlays)) {
    for (const [position, path] of paths.entries()) {
      if (!existsSync(resolve(project.root, path)))
        yield {
          code: 'file_not_found',
          path: ['context_overlays', step, position],
          message: `There is no file ${path}.`,
        };
    }
  }
}
