import { command } from '../command.js';

export const diagramCommands = {
  'workflow diagram': command(() => import('../../operations/diagrams/workflow-diagram.js'), {
    args: ['workflow'],
    examples: ['owl workflow diagram feature', 'owl workflow diagram feature --format svg > feature.svg'],
    text: ({ diagram }) => diagram,
    raw: true,
  }),
  'task diagram': command(() => import('../../operations/diagrams/task-diagram.js'), {
    args: ['task'],
    examples: ['owl task diagram', 'owl task diagram TASK-0001 --format mermaid'],
    text: ({ diagram }) => diagram,
    raw: true,
  }),
};
