// Reads a process's CPU time, with that of its ended children, and its peak memory from Linux's /proc.
const { readFileSync, writeSync } = require('node:fs');

/** @param {number} pid */
function gauge(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /s, '').split(' ');
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return { cpu: ticks * 10, megabytes: (Number(kilobytes) * 1024) / 1e6 };
}

// Preloaded into a command, it reports as the command ends.
if (process.execArgv.includes(__filename)) process.on('exit', () => writeSync(3, JSON.stringify(gauge(process.pid))));

module.exports = { gauge };
