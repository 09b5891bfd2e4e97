import type { Validator } from '../../workflow/schema.js';
import type { Remark } from './conversion.js';
import { type Loose, mapOf } from './values.js';

/** Ruby Owl took any key. One that means nothing here gets `x-` before it, or goes where the format has no such keys. */
export function setAsideUnknownKeys(value: Loose, validate: Validator<unknown>, remark: Remark): void {
  validate(value);
  const [kept, dropped] = [new Set<string>(), new Set<string>()];
  for (const { keyword, data, params, parentSchema } of validate.errors ?? []) {
    if (keyword !== 'additionalProperties') continue;
    const [holder, key] = [mapOf(data), String(params.additionalProperty)];
    const keeps = mapOf(parentSchema).patternProperties !== undefined;
    if (keeps) holder[`x-${key}`] = holder[key];
    Reflect.deleteProperty(holder, key);
    (keeps ? kept : dropped).add(key);
  }
  if (kept.size)
    remark(`These keys have no effect any more, and are kept with "x-" before them: ${[...kept].join(', ')}.`);
  if (dropped.size) remark(`These keys have no effect any more, and were dropped: ${[...dropped].join(', ')}.`);
}
