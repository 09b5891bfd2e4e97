import { operation } from '../operation.js';

export default operation({
  summary: 'Show every setting, with defaults filled in.',
  access: 'reads',
  input: {},
  run: async ({ project: { root, config } }) => ({ root, ...config }),
});
