const MEGABYTE = 1024 * 1024;

/** Input past one of these is refused with `limit_exceeded`. */
export const limits = {
  definitionBytes: MEGABYTE,
  /** A workflow's prompts, artifact types and templates together, which each task keeps. */
  pinnedBytes: 10 * MEGABYTE,
  yamlTokens: 200_000,
  yamlDepth: 100,
  // The library finds each alias's anchor by a search from the start.
  yamlAliases: 10_000,
  /** The most faults that are reported for one file. */
  problems: 100,
  artifactBytes: 10 * MEGABYTE,
  // Parsing takes memory by the line, however short it is.
  artifactLines: 3_000_000,
  // gray-matter takes quadratic time over a run of blank lines.
  frontMatterBytes: 64 * 1024,
  exportBytes: 50 * MEGABYTE,
  steps: 500,
  artifacts: 500,
  gatesInStep: 100,
  // Each child of a stage waits for each of the stage before, so the links grow with the square.
  listedChildren: 1000,
  orderLength: 100_000,
  familyDepth: 16,
  patternMs: 1000,
  titleLength: 500,
  noteLength: 20_000,
} as const;
