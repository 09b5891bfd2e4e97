import { defineConfig } from 'vitest/config';

/** The end-to-end tests, which run on both stores. */
const BOTH = [
  'test/{board,cli,commit,continuity,family,gates,history,mcp,run}/**/*.test.ts',
  'test/project/{bundle,publish,tasks}.test.ts',
  'test/store/contract.test.ts',
];

const shared = { setupFiles: ['test/support/environment.ts'], testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...shared,
          name: 'filesystem',
          include: ['test/**/*.test.ts'],
          exclude: ['test/real-hosts/**', 'test/postgres/**'],
        },
      },
      {
        test: {
          ...shared,
          name: 'postgres',
          include: [...BOTH, 'test/postgres/**/*.test.ts'],
          globalSetup: ['test/support/postgres-setup.ts'],
          setupFiles: [...shared.setupFiles, 'test/support/postgres-or-skip.ts'],
        },
      },
    ],
  },
});
