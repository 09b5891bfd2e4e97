// The server that the PostgreSQL run shares, as its administrator sees it.
import { inject } from 'vitest';

/** Set where the tests run on the PostgreSQL store. */
export const databaseUrl = inject('databaseUrl');

/** Whether this run keeps tasks as files. A test that is about those files is defined only then, and so never skipped. */
export const onFiles = !databaseUrl;

export async function openClient(url = databaseUrl) {
  const { default: pg } = await import('pg');
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  return client;
}

export async function sql(text, values = [], url = databaseUrl) {
  const client = await openClient(url);
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}
