import { operation } from '../operation.js';

export default operation({
  summary: 'Read every task again, and rewrite the index. It keeps itself right, so this is rarely needed.',
  access: 'writes',
  input: {},
  async run({ store, project }) {
    const { rows, damaged } = await store.list({ fresh: true });
    return {
      index_path: project.roles.index,
      total: rows.length,
      errors: damaged.map(({ task_id, error }) => ({ task_id, ...error.toJSON() })),
    };
  },
});
