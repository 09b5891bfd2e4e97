import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { validate } from '../generated/tier-map-validator.js';
import type { TierMap } from '../generated/tier-map.js';
import { readSettings } from './documents.js';

/** The user's model for each tier. It belongs to the user, not to the project. */
export function readTierMap(env: NodeJS.ProcessEnv): NonNullable<TierMap['tier_map']> {
  const path = env.OWL_TIER_MAP_PATH || join(env.HOME || homedir(), '.config', 'owl', 'tier_map.yaml');
  return (existsSync(path) ? readSettings(path, validate).tier_map : undefined) ?? {};
}
