import { OwlError } from '../errors.js';
import { validate as validateArtifacts } from '../generated/artifact-registry-validator.js';
import { validate as validateWorkflows } from '../generated/workflow-registry-validator.js';
import { shippedPath } from '../installation.js';
import { suggest } from '../nearest.js';
import { escapes } from '../workflow/path-template.js';
import { inside } from './containment.js';
import { withValue } from './documents.js';
import { readSettings } from './settings.js';
import { namesIn, readAuthored, readText } from './files.js';
import type { Project } from './project.js';

export interface Entry {
  source: string;
  enabled?: boolean;
}

/** The two kinds of definition that a project registers. */
const kinds = {
  workflows: {
    noun: 'workflow',
    file: 'workflow.yaml',
    unknown: 'unknown_workflow',
    read: (path: string) => readSettings(path, validateWorkflows).workflows,
  },
  artifacts: {
    noun: 'artifact type',
    file: 'artifact.yaml',
    unknown: 'unknown_artifact_type',
    read: (path: string) => readSettings(path, validateArtifacts).artifacts,
  },
} as const;

/** The ids of the workflows that come with Owl, installed or not. */
export const shippedWorkflows = () => namesIn(shippedPath('machines')).sort();

export interface DefinitionFile {
  id: string;
  /** Relative to the control role. */
  source: string;
  path: string;
  text: string;
  /** What messages call the text, where it is not that of the file at `path`. */
  label?: string;
}

export const nameOf = ({ label, path }: Omit<DefinitionFile, 'text'>) => label ?? path;

export class Registry {
  readonly path: string;
  readonly entries: Map<string, Entry>;

  constructor(
    private readonly project: Project,
    private readonly kind: keyof typeof kinds,
  ) {
    this.path = inside(project.roles.control, `${kind}.yaml`);
    this.entries = new Map(Object.entries(kinds[kind].read(this.path) ?? {}));
  }

  /** Where a definition is, or would be put. */
  locate(id: string): Omit<DefinitionFile, 'text'> {
    if (escapes(id))
      throw new OwlError('path_outside_root', `The id "${id}" leads out of ${this.project.roles.control}.`);
    const source = this.entries.get(id)?.source ?? `${this.kind}/${id}/${kinds[this.kind].file}`;
    return { id, source, path: inside(this.project.roles.control, source) };
  }

  read(id: string): DefinitionFile {
    const { noun, unknown } = kinds[this.kind];
    const place = this.locate(id);
    const available = [...this.entries.keys()];
    if (!this.entries.has(id) && this.kind === 'workflows' && shippedWorkflows().includes(id))
      throw new OwlError(unknown, `The workflow "${id}" comes with Owl, and is not installed in this project.`, {
        fix: `owl workflow add ${id}`,
        details: { available },
      });
    if (!this.entries.has(id))
      throw new OwlError(unknown, `There is no ${noun} "${id}". ${suggest(id, available)}`, { details: { available } });
    const text = readAuthored(place.path);
    if (text !== undefined) return { ...place, text };
    throw new OwlError(unknown, `The ${noun} "${id}" is registered, and ${place.path} is missing.`, {
      fix: `Restore the file (owl init restores those that Owl ships), or remove its entry from ${this.path}.`,
    });
  }

  /** The registry's text with these definitions in it, or undefined if they are there already. */
  registering(ids: string[]): string | undefined {
    const missing = ids.filter((id) => !this.entries.has(id));
    if (missing.length === 0) return undefined;
    const start = readText(this.path) ?? 'schema_version: 1\n';
    return missing.reduce(
      (text, id) => withValue(text, this.path, [this.kind, id], { source: this.locate(id).source }),
      start,
    );
  }
}

export function isEnabled(project: Project, id: string, entry: Entry | undefined): boolean {
  const { enabled } = project.config.settings.workflows;
  return entry?.enabled !== false && (enabled.length === 0 || enabled.includes(id));
}
