import { validate } from '../../generated/config-validator.js';
import { explainErrors } from '../../workflow/schema.js';
import { invalid, operation } from '../operation.js';
import { keyPath, valueAt } from './config-keys.js';

/** A mistyped key must not look like a setting that is merely unset. */
function refuseUnknown(path: string[]): void {
  validate(path.reduceRight<unknown>((inner, key) => ({ [key]: inner }), null));
  const unknown = explainErrors(validate.errors ?? []).find(({ code }) => code === 'unknown_key');
  if (unknown) throw invalid(unknown.message, 'owl config show');
}

export default operation({
  summary: 'Print a setting, or its default. It is null if there is neither.',
  access: 'reads',
  input: { key: { type: 'string', required: true, about: 'A dotted key, such as settings.language.communication.' } },
  async run({ project }, { key }) {
    const path = keyPath(key);
    refuseUnknown(path);
    return { key, value: valueAt(project.config, path) ?? null };
  },
});
