// Preloaded with `node --require`, this breaks the Nth write that a process makes under its working folder.
// STRESS_FAULT is `<kind>:<N>`. The kind `trace` breaks nothing, and lists the writes on stderr.
'use strict';
const fs = require('node:fs');

const [kind, position] = process.env.STRESS_FAULT.split(':');
const target = Number(position);
const root = process.cwd();
const { writeSync } = fs;
const opened = new Map();
let count = 0;
let nested = false;

const needsSpace = new Set(['openSync', 'writeFileSync', 'writeSync', 'appendFileSync', 'mkdirSync', 'fsyncSync']);
const carriesData = new Set(['writeFileSync', 'writeSync', 'appendFileSync']);

function fail(code, syscall, path) {
  throw Object.assign(new Error(`${code}: injected, ${syscall} '${path}'`), { code, syscall, path });
}

function strike(name, real, [file, data, options], path) {
  const writeHalf = () => {
    if (!carriesData.has(name)) return;
    const bytes = Buffer.from(data);
    real(file, bytes.subarray(0, bytes.length >> 1), ...(name === 'writeSync' ? [] : [options]));
  };
  if (kind === 'trace') writeSync(2, `${name} ${path}\n`);
  if (count === target && kind === 'tear') writeHalf();
  if (count === target && (kind === 'kill' || kind === 'tear')) process.kill(process.pid, 'SIGKILL');
  if (count === target && kind === 'eio') fail('EIO', name, path);
  // A full disk and a broken rename stay that way, so they also meet the attempt to take the change back.
  if (count >= target && kind === 'rename' && name === 'renameSync') fail('EIO', name, path);
  if (count >= target && kind === 'full' && needsSpace.has(name)) {
    if (count === target) writeHalf();
    fail('ENOSPC', name, path);
  }
}

for (const name of [...needsSpace, 'renameSync', 'rmSync', 'rmdirSync', 'unlinkSync', 'truncateSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    // Node builds some of these functions from the others.
    if (nested) return real(...args);
    const path = typeof args[0] === 'number' ? opened.get(args[0]) : String(args[0]);
    const onlyReads = name === 'openSync' && (args[1] ?? 'r') === 'r';
    nested = true;
    try {
      if (path?.startsWith(root) && !onlyReads) {
        count++;
        strike(name, real, args, path);
      }
      const result = real(...args);
      if (name === 'openSync') opened.set(result, path);
      return result;
    } finally {
      nested = false;
    }
  };
}
