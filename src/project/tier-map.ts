import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { OwlError } from '../errors.js';
import { validate } from '../generated/tier-map-validator.js';
import type { TierMap } from '../generated/tier-map.js';
import { readSettings } from './settings.js';

/** The user's model for each tier, whatever the project. With `required`, a file that is named must exist. */
export function readTierMap(env: NodeJS.ProcessEnv, { required = false } = {}): NonNullable<TierMap['tier_map']> {
  const path = env.OWL_TIER_MAP_PATH || join(env.HOME || homedir(), '.config', 'owl', 'tier_map.yaml');
  if (required && env.OWL_TIER_MAP_PATH && !existsSync(path))
    throw new OwlError('config_invalid', `OWL_TIER_MAP_PATH names ${path}, which does not exist.`);
  return (existsSync(path) ? readSettings(path, validate).tier_map : undefined) ?? {};
}
