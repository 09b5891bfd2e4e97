import { command } from '../command.js';
import { count, lines, section } from '../text/layout.js';

const written = ({ written: paths }: { written: string[] }) =>
  lines(paths.map((path) => `Wrote ${path}`)) || 'Nothing changed.';

export const editingCommands = {
  'workflow test': command(() => import('../../operations/definitions/workflow-test.js'), {
    args: ['workflow'],
    examples: ['owl workflow test feature'],
    text: ({ passed, transitions, uncovered }) =>
      lines(
        `${count(passed, 'scenario')} passed, covering ${transitions - uncovered.length} of ${count(transitions, 'transition')}.`,
        section('Not covered', lines(uncovered)),
      ),
  }),
  'workflow source': command(() => import('../../operations/definitions/workflow-source.js'), {
    args: ['workflow'],
    examples: ['owl workflow source feature', 'owl workflow source feature --file plan.context.md'],
    raw: true,
    text: ({ body }) => body,
  }),
  'workflow edit': command(() => import('../../operations/definitions/workflow-edit.js'), {
    args: ['workflow'],
    examples: [
      "owl workflow edit feature --set 'steps.plan.gates=[{approve: Is this the plan to build?}]'",
      'owl workflow edit feature --file plan.context.md --body - < plan.md',
    ],
    text: (result) => lines(written(result), result.checked.unchecked),
  }),
  'artifact-type source': command(() => import('../../operations/definitions/artifact-type-source.js'), {
    args: ['type'],
    examples: ['owl artifact-type source plan --file templates/default.md'],
    raw: true,
    text: ({ body }) => body,
  }),
  'artifact-type edit': command(() => import('../../operations/definitions/artifact-type-edit.js'), {
    args: ['type'],
    examples: ["owl artifact-type edit plan --set 'validation.required_sections=[Goal, Checklist, Rollback]'"],
    text: written,
  }),
  'workflow diagram': command(() => import('../../operations/diagrams/workflow-diagram.js'), {
    args: ['workflow'],
    examples: ['owl workflow diagram feature', 'owl workflow diagram feature --format svg > feature.svg'],
    text: ({ diagram }) => diagram,
    raw: true,
  }),
  'task diagram': command(() => import('../../operations/diagrams/task-diagram.js'), {
    args: ['task'],
    examples: ['owl task diagram', 'owl task diagram TASK-7K2M9Q --format mermaid'],
    text: ({ diagram }) => diagram,
    raw: true,
  }),
};
