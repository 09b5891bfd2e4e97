import type { ArtifactType } from './type.js';

const template = `---
status: returned_normally
summary: <one sentence>
---

## Result

<!-- What was done, what was not, and where the evidence is. -->
`;

/** What an agent hands back to the agent that gave it a step. */
export const reportType: ArtifactType = {
  definition: {
    id: 'step_report',
    title: 'Step report',
    kind: 'markdown',
    front_matter: {
      type: 'object',
      required: ['status', 'summary'],
      properties: {
        status: { enum: ['returned_normally', 'do_not_use', 'error', 'interrupted', 'budget_exceeded'] },
        summary: { type: 'string' },
        session_type: { enum: ['discussion', 'execution'] },
      },
    },
    validation: { required_sections: ['Result'] },
  },
  template,
};
