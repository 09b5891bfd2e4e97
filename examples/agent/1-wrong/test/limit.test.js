import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createService } from '../src/service.js';

test('refuses request 101 of one user only', () => {
  const serve = createService(() => 0);
  for (let sent = 0; sent < 100; sent++) assert.equal(serve('Ada').status, 200);
  assert.equal(serve('Ada').status, 429);
  assert.equal(serve('Grace').status, 200);
});
