const MEGABYTE = 1024 * 1024;

/** Input past one of these is refused with `limit_exceeded`. */
export const limits = {
  definitionBytes: MEGABYTE,
  artifactBytes: 10 * MEGABYTE,
  // Parsing takes memory by the line, however short it is.
  artifactLines: 1024 * 1024,
  // gray-matter takes quadratic time over a run of blank lines.
  frontMatterBytes: 64 * 1024,
  exportBytes: 200 * MEGABYTE,
  steps: 500,
  familyDepth: 16,
  patternMs: 1000,
  titleLength: 500,
  noteLength: 20_000,
} as const;
