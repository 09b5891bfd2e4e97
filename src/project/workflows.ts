import { dirname, join } from 'node:path';
import { coveredArtifacts } from '../artifact/type.js';
import { attempt, OwlError } from '../errors.js';
import type { Pin } from '../generated/pin.js';
import type { WorkflowDefinition } from '../generated/workflow.js';
import { hashText } from '../hash.js';
import { limits } from '../limits.js';
import { suggest } from '../nearest.js';
import { promptsOf, unknownName } from '../workflow/check-references.js';
import { escapes, expandPath, tidyPath } from '../workflow/path-template.js';
import { type Finding, type Path, rejectProblems, withNewProblems } from '../workflow/problem.js';
import { readWorkflow } from '../workflow/read.js';
import { type LoadedType, loadArtifactType } from './artifact-types.js';
import { inside } from './containment.js';
import { idMismatch, readBeside, type Unsaved } from './definition-files.js';
import { checkSize } from './files.js';
import type { Project } from './project.js';
import { type DefinitionFile, nameOf, Registry } from './registry.js';

export interface LoadedWorkflow {
  pin: Pin;
  /** The files that it was made from. */
  sources: string[];
  /** Makes the slower checks of its artifact types. */
  verify: () => Promise<void>;
}

/** Checks a workflow with all that it names, and gathers what a task keeps of it. */
export function loadWorkflow(project: Project, file: DefinitionFile, unsaved: Unsaved = {}): LoadedWorkflow {
  const shown = nameOf(file);
  const { value, problems, place } = readWorkflow(file.text, shown);
  const definition = value ?? rejectProblems('workflow_invalid', shown, problems);
  const findings = [...idMismatch(file, definition.id), ...checkLinks(project, definition)];

  let bytes = 0;
  const counted = <T>(kept: T): T => {
    bytes += Buffer.byteLength(typeof kept === 'string' ? kept : JSON.stringify(kept));
    checkSize(`The text of the prompts and artifact types of ${shown}`, bytes, limits.pinnedBytes);
    return kept;
  };

  const prompts: Pin['prompts'] = {};
  for (const { prompt, path } of definition.steps.flatMap((step, position) => promptsOf(step, ['steps', position]))) {
    const name = prompt.context_file;
    if (!name || escapes(name) || Object.hasOwn(prompts, name)) continue;
    const text = readBeside(dirname(file.path), name, [...path, 'context_file'], unsaved);
    if (typeof text === 'string') prompts[name] = counted(text);
    else findings.push(text);
  }

  const registry = new Registry(project, 'artifacts');
  const types = new Map<string, LoadedType>();
  for (const [key, { type: id }] of Object.entries(definition.artifacts ?? {})) {
    const path = ['artifacts', key, 'type'];
    if (!registry.entries.has(id)) {
      const message = `There is no artifact type "${id}". ${suggest(id, registry.entries.keys())} To make one: owl artifact-type new`;
      findings.push({ code: 'unknown_artifact_type', path, message });
      continue;
    }
    const type = types.getOrInsertComputed(id, () => counted(loadArtifactType(registry.read(id))));
    for (const covered of coveredArtifacts(type)) {
      findings.push(
        ...unknownName(
          'unknown_artifact',
          path,
          `artifact, which the type ${id} covers, named`,
          covered,
          Object.keys(definition.artifacts ?? {}),
        ),
      );
    }
  }

  if (problems.length || findings.length)
    rejectProblems('workflow_invalid', shown, withNewProblems(problems, findings.map(place)));
  const pinned = [...types].map(
    ([id, { definition: rules, template }]) => [id, { definition: rules, template }] as const,
  );
  return {
    pin: {
      format: 1,
      source: file.source,
      source_hash: hashText(file.text),
      definition,
      types: Object.fromEntries(pinned),
      prompts,
    },
    sources: [
      ...[file.path, registry.path, ...Object.keys(prompts).map((name) => join(dirname(file.path), tidyPath(name)))],
      ...[...types.values()].flatMap(({ sources }) => sources),
    ],
    async verify() {
      for (const type of types.values()) await type.verify();
    },
  };
}

/** Finds the paths that leave their role through a link that exists today. */
function* checkLinks({ roles }: Project, { artifacts = {}, publishes = [] }: WorkflowDefinition): Generator<Finding> {
  const paths: [folder: string, template: string | undefined, at: Path][] = [
    ...Object.entries(artifacts).map(([key, { storage }]): [string, string | undefined, Path] => [
      roles[storage?.role ?? 'tasks'],
      storage?.path,
      ['artifacts', key, 'storage'],
    ]),
    ...publishes.map(({ to }, position): [string, string, Path] => [roles.docs, to, ['publishes', position, 'to']]),
  ];
  for (const [folder, template, path] of paths) {
    if (!template || escapes(template)) continue;
    const place = attempt(() => inside(folder, expandPath(template, { id: '<task>', slug: '<slug>' })));
    if (place instanceof OwlError) yield { code: place.code, path, message: place.message };
  }
}
