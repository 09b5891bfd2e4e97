import { operation } from '../operation.js';
import { keyPath, valueAt } from './config-keys.js';

export default operation({
  summary: 'Print a setting, or its default. It is null if there is neither.',
  access: 'reads',
  input: { key: { type: 'string', required: true, about: 'A dotted key, such as settings.language.communication.' } },
  run: async ({ project }, { key }) => ({ key, value: valueAt(project.config, keyPath(key)) ?? null }),
});
