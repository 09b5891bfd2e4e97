import { beforeEach, inject } from 'vitest';

beforeEach(({ skip }) => {
  if (!inject('databaseUrl')) skip('PostgreSQL is not installed');
});
