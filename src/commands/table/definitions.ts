import { command } from '../command.js';
import { changesText } from '../text/installation.js';
import { columns, lines, more, paragraphs, section } from '../text/layout.js';

const valid = ({ source_path }: { source_path: string }) => `${source_path} is valid.`;
const saved = ({ path }: { path: string }) => `Wrote and registered ${path}`;

export const definitionCommands = {
  'workflow list': command(() => import('../../operations/definitions/workflow-list.js'), {
    examples: ['owl workflow list', 'owl workflow list --all --json'],
    text: ({ workflows, total }) =>
      lines(
        columns(
          workflows.map((entry) => [
            entry.id,
            entry.enabled ? (entry.default ? 'default' : '') : entry.installed ? 'disabled' : 'not installed',
            entry.error ?? entry.use_when ?? entry.description ?? entry.title,
          ]),
        ) || 'No workflows.',
        more(workflows.length, total),
        workflows.some(({ installed }) => !installed) && 'Install one with: owl workflow add <id>',
      ),
  }),
  'workflow add': command(() => import('../../hosts/workflow-add.js'), {
    args: ['workflow'],
    examples: ['owl workflow add bugfix', 'owl workflow add roadmap --dry-run'],
    text: (result) =>
      result.dry_run
        ? changesText(result)
        : lines(
            `Installed and enabled: ${result.workflows.join(', ')}.`,
            result.kept.map(({ path, reason }) => `Kept ${path}: ${reason}.`),
            `Next: owl task create "<title>" --workflow ${result.id} --start`,
          ),
  }),
  'workflow show': command(() => import('../../operations/definitions/workflow-show.js'), {
    args: ['workflow'],
    examples: ['owl workflow show feature'],
    text({ id, definition, steps, source_path }) {
      const rows = steps.map((step) => {
        const listed = (label: string, names: string[]) => names.length > 0 && `${label} ${names.join(', ')}`;
        const facts = [
          step.optional && 'optional',
          listed('after', step.requires),
          step.when && `only if ${step.when}`,
          listed('creates', step.creates),
          listed('variants', step.variants),
          ...step.gates.map(({ gate }) => `gate: ${gate}`),
          step.action && `action: ${step.action}`,
        ];
        return [step.id, step.session_type, facts.filter(Boolean).join('; ')];
      });
      const inputs = Object.entries(definition.inputs ?? {}).map(([name, input]) => [
        name,
        input.enum?.join('|'),
        input.default === undefined ? 'required' : `default ${String(input.default)}`,
        input.description,
      ]);
      return paragraphs(
        lines(definition.title ? `${id}: ${definition.title}` : id, definition.description, source_path),
        section('Inputs', columns(inputs)),
        section('Steps', columns(rows)),
      );
    },
  }),
  'workflow new': command(() => import('../../operations/definitions/workflow-new.js'), {
    args: ['id'],
    examples: ['owl workflow new --id hotfix --from feature', 'owl workflow new --id release --body - < release.yaml'],
    text: (result) =>
      lines(saved(result), result.model.unchecked, `Next: owl task create "<title>" --workflow ${result.id} --start`),
  }),
  'workflow validate': command(() => import('../../operations/definitions/workflow-validate.js'), {
    args: ['workflow'],
    examples: ['owl workflow validate feature', 'owl workflow validate ./release.yaml'],
    text: (result) =>
      lines(valid(result), `The model checker explored ${result.model.states} states.`, result.model.unchecked),
  }),
  'artifact-type list': command(() => import('../../operations/definitions/artifact-type-list.js'), {
    examples: ['owl artifact-type list'],
    text: ({ artifact_types }) =>
      columns(artifact_types.map(({ id, title, description, error }) => [id, error ?? description ?? title])) ||
      'No artifact types.',
  }),
  'artifact-type show': command(() => import('../../operations/definitions/artifact-type-show.js'), {
    args: ['type'],
    examples: ['owl artifact-type show brief'],
    text: ({ id, definition, source_path, rules, template }) =>
      paragraphs(
        lines(`${id}: ${definition.description ?? definition.title ?? ''}`, source_path),
        section('Rules', lines(rules)),
        section('Template', template),
      ),
  }),
  'artifact-type new': command(() => import('../../operations/definitions/artifact-type-new.js'), {
    args: ['id'],
    examples: ['owl artifact-type new --id runbook', 'owl artifact-type new --id runbook --body - < runbook.yaml'],
    text: (result) => lines(saved(result), result.template_path && `Its template is ${result.template_path}`),
  }),
  'artifact-type validate': command(() => import('../../operations/definitions/artifact-type-validate.js'), {
    args: ['type'],
    examples: ['owl artifact-type validate brief'],
    text: valid,
  }),
};
