import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { validate as validateArtifactRegistry } from '../../generated/artifact-registry-validator.js';
import { validate as validateType } from '../../generated/artifact-validator.js';
import type { Pin } from '../../generated/pin.js';
import { validate as validateWorkflowRegistry } from '../../generated/workflow-registry-validator.js';
import type { StepDefinition } from '../../generated/workflow.js';
import { loadArtifactType } from '../../project/artifact-types.js';
import { inside, portable } from '../../project/containment.js';
import type { Unsaved } from '../../project/definition-files.js';
import type { Project } from '../../project/project.js';
import type { DefinitionFile } from '../../project/registry.js';
import { loadWorkflow } from '../../project/workflows.js';
import { tidyPath } from '../../workflow/path-template.js';
import { checkWorkflow } from '../definitions/proof.js';
import type { Policy } from './config.js';
import type { Conversion } from './conversion.js';
import { barePrompts } from './prompts.js';
import { parseRuby, readRuby } from './ruby-yaml.js';
import { setAsideUnknownKeys } from './unknown-keys.js';
import { dig, isMap, type Loose, mapOf, textOf, unconvertible } from './values.js';
import { convertWorkflow } from './workflow.js';

const kinds = {
  workflows: { file: 'workflow.yaml', validate: validateWorkflowRegistry },
  artifacts: { file: 'artifact.yaml', validate: validateArtifactRegistry },
};
type Kind = keyof typeof kinds;
type Place = Omit<DefinitionFile, 'text'>;

/** Marks a registry's entry whose file is still Ruby Owl's, and holds the settings that its conversion will need. */
const UNCONVERTED = 'x-unconverted';

/**
 * Converts the registries and all that they name. The converted artifact types are laid out in a scratch folder, so
 * that workflows go through the project's own loader and checks before anything is written.
 */
export class Definitions {
  readonly converted: Record<Kind, string[]> = { workflows: [], artifacts: [] };
  readonly types = new Set<string>();
  private readonly entries: Record<Kind, Record<string, Loose>> = { workflows: {}, artifacts: {} };

  constructor(
    private readonly conversion: Conversion,
    private readonly project: Project,
    private readonly scratch: string,
  ) {}

  /** `policy` is given in the import that converts the config. A later one takes up only what that left out. */
  async convert(policy: Policy | undefined): Promise<void> {
    await this.convertRegistry('artifacts', policy && true, (file) => this.convertType(file));
    this.stageTypes();
    await this.convertRegistry('workflows', policy, (file, mark) => this.convertWorkflow(file, mark as Policy));
  }

  private locate(kind: Kind, id: string): Place {
    const source = textOf(this.entries[kind][id]?.source) ?? `${kind}/${id}/${kinds[kind].file}`;
    return { id, source, path: inside(this.project.roles.control, source) };
  }

  private async convertRegistry(
    kind: Kind,
    mark: unknown,
    convert: (file: DefinitionFile, mark: unknown) => void | Promise<void>,
  ): Promise<void> {
    const { conversion } = this;
    const path = inside(this.project.roles.control, `${kind}.yaml`);
    const registry = readRuby(path) ?? parseRuby('schema_version: 1', path);
    const entries = this.entries[kind];
    for (const [id, listed] of Object.entries(mapOf(registry.value[kind]))) {
      const { managed, version, title, [UNCONVERTED]: pending = mark, ...entry } = mapOf(listed);
      entries[id] = entry;
      const place = this.locate(kind, id);
      entry.source = place.source;
      if (!pending) continue;
      const isConverted = await conversion.attempt(place.path, async () => {
        const text = conversion.read(place.path);
        if (text === undefined) throw unconvertible(`${id} is registered, and ${place.path} is missing.`);
        await convert({ ...place, text }, pending);
        return this.converted[kind].push(id);
      });
      if (!isConverted) entry[UNCONVERTED] = pending;
    }
    if (!mark && this.converted[kind].length === 0) return;
    const { default_workflow, ...rest } = registry.value;
    const converted = { ...rest, [kind]: entries };
    setAsideUnknownKeys(converted, kinds[kind].validate, conversion.remarkOn(path));
    const stray = kinds[kind].validate.errors?.find(({ propertyName }) => propertyName)?.propertyName;
    if (stray) throw unconvertible(`${path}: "${stray}" cannot be an id. Use lower-case letters, digits, _ and -.`);
    conversion.writes.set(path, registry.rewritten(converted));
  }

  private async convertType(file: DefinitionFile): Promise<void> {
    const remark = this.conversion.remarkOn(file.path);
    const ruby = parseRuby(file.text, file.path);
    const type: Loose = { ...ruby.value, id: file.id, kind: 'markdown' };
    const template = textOf(type.default_template);
    if (template && !existsSync(join(dirname(file.path), template))) {
      remark(`The template ${template} is missing, and is no longer named.`);
      type.default_template = undefined;
    }
    for (const key of ['agent_hints', 'front_matter', 'validation']) if (!isMap(type[key])) type[key] = undefined;
    setAsideUnknownKeys(type, validateType, remark);
    const text = ruby.rewritten(type);
    await loadArtifactType({ ...file, text }).verify();
    this.conversion.writes.set(file.path, text);
  }

  private stageTypes(): void {
    const staged: Loose = {};
    for (const [id, entry] of Object.entries(this.entries.artifacts)) {
      const place = this.locate('artifacts', id);
      const text = entry[UNCONVERTED] ? undefined : this.conversion.read(place.path);
      if (text === undefined) continue;
      const source = `artifacts/${id}/artifact.yaml`;
      fs.outputFileSync(inside(this.scratch, source), text);
      const name = tidyPath(textOf(parseRuby(text, place.path).value.default_template) ?? '');
      const template = name && this.conversion.read(inside(dirname(place.path), name));
      if (name && template !== undefined) fs.outputFileSync(inside(this.scratch, `artifacts/${id}/${name}`), template);
      staged[id] = { source };
      this.types.add(id);
    }
    fs.outputJsonSync(join(this.scratch, 'artifacts.yaml'), { artifacts: staged });
  }

  private async convertWorkflow(file: DefinitionFile, policy: Policy): Promise<void> {
    const { conversion, types } = this;
    const [folder, remark] = [dirname(file.path), conversion.remarkOn(file.path)];
    const ruby = parseRuby(file.text, file.path);
    const definition = convertWorkflow(ruby.value, { id: file.id, folder, types, policy, remark });
    const converted = { ...file, text: ruby.rewritten(definition) };
    const needed = Object.values(mapOf(definition.artifacts)).map((artifact) => textOf(dig(artifact, 'type')) ?? '');
    const lacking = needed.find((type) => this.entries.artifacts[type]?.[UNCONVERTED]);
    if (lacking) throw unconvertible(`It needs the artifact type ${lacking}, which could not be converted.`);
    const steps = definition.steps as StepDefinition[];
    await checkWorkflow(this.staged, converted, this.promptsBeside(converted, steps));
    for (const [name, text] of barePrompts(conversion, folder, steps))
      conversion.writes.set(inside(folder, name), text);
    conversion.writes.set(file.path, converted.text);
  }

  private get staged(): Project {
    return { ...this.project, roles: { ...this.project.roles, control: this.scratch } };
  }

  private promptsBeside({ path }: DefinitionFile, steps: StepDefinition[]): Unsaved {
    const { conversion } = this;
    const folder = dirname(path);
    return Object.fromEntries([
      ...[...conversion.writes].map(([file, text]) => [portable(folder, file), text] as const),
      ...[...barePrompts(conversion, folder, steps)].map(([name, text]) => [tidyPath(name), text] as const),
    ]);
  }

  /** What a task keeps of a workflow. `steps` are those whose prompts may still have front matter. */
  pinOf(file: DefinitionFile, steps: StepDefinition[] = []): Pin {
    return loadWorkflow(this.staged, file, this.promptsBeside(file, steps)).pin;
  }

  /** A workflow's converted file. It has no text if the project no longer has that workflow. */
  workflow(id: string): Place & { text?: string } {
    const place = this.locate('workflows', id);
    const entry = this.entries.workflows[id];
    const text = entry && this.conversion.read(place.path);
    if (text !== undefined && entry?.[UNCONVERTED]) throw unconvertible(`Its workflow, ${id}, could not be converted.`);
    return { ...place, text };
  }
}
