export const dry_run = { type: 'boolean', about: 'Show what would change, and change nothing.' } as const;

export const scope = {
  type: 'string',
  choices: ['project', 'global'],
  about: 'With global, act on the skills and commands in the home folder, and on no project.',
} as const;
