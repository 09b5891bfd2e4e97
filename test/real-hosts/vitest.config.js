import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/real-hosts/*.test.ts'],
    globalSetup: ['test/real-hosts/install.ts'],
    setupFiles: ['test/support/environment.ts'],
    reporters: ['verbose'],
    testTimeout: 300_000,
  },
});
