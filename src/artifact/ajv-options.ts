import type { Options } from 'ajv';

export const ajvOptions = {
  // Loading and checking against the meta-schema is most of ajv's start-up, and `checkArtifactType` has done it.
  meta: false,
  validateSchema: false,
  validateFormats: false,
  strict: false,
  allErrors: true,
  verbose: true,
  ownProperties: true,
  logger: false,
} satisfies Options;
