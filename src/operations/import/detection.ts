import { basename } from 'node:path';
import { OwlError } from '../../errors.js';
import { readRuby } from './ruby-yaml.js';
import { dig, type Loose } from './values.js';

/** Every version of Ruby Owl needs a storage profile, and no config of this Owl can have one. */
export const isRubyConfig = (config: Loose): boolean =>
  (dig(config, 'storage', 'profiles') ??
    dig(config, 'storage', 'active_profile') ??
    dig(config, 'owl', 'control_root')) !== undefined;

/** Replaces the refusal of a config that Ruby Owl wrote by one that says what to do. */
export function pointToImport(error: OwlError): OwlError {
  const { file } = error.details;
  if (typeof file !== 'string' || basename(file) !== 'config.yaml') return error;
  try {
    if (!isRubyConfig(readRuby(file)?.value ?? {})) return error;
  } catch {
    return error;
  }
  return new OwlError('import_required', `${file} is Ruby Owl's, and the project has not been converted.`, {
    fix: 'See what would change with: owl import --dry-run. Then run: owl import',
    details: { file },
  });
}
