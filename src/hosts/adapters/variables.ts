/** What `owl mcp` needs of its host's environment. A host that filters it is given these names, and never a value. */
export const SERVER_VARIABLES = [
  'OWL_RUN',
  'OWL_TASK',
  'OWL_STEP',
  'OWL_ROLE',
  'OWL_TOKEN',
  'OWL_ACTOR',
  'OWL_TIER_MAP_PATH',
  'OWL_DATABASE_URL',
];
