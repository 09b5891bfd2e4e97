// `owl run` with this process's terminal and signals.
import { isatty } from 'node:tty';
import { runOperation } from '../hosts/run/run.js';
import { turnText } from './text/run.js';

export default runOperation({
  onTurn(turn) {
    if (isatty(2)) process.stderr.write(`\r\x1b[K${turnText(turn)}\n`);
  },
  onStart(interrupt) {
    // A second signal ends Owl at once, and the agents with it.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, interrupt);
  },
});
