import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createService } from '../src/service.js';

test('serves the user again in the next minute', () => {
  let time = 0;
  const serve = createService(() => time);
  for (let sent = 0; sent < 100; sent++) serve('Ada');
  time = 59_999;
  assert.equal(serve('Ada').status, 429);
  time = 60_000;
  assert.equal(serve('Ada').status, 200);
});
