import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createService } from '../src/service.js';

test('greets the user', () => {
  assert.deepEqual(createService()('Ada'), { status: 200, body: 'Hello, Ada' });
});
