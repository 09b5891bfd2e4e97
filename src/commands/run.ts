// `owl run` with this process's terminal and signals.
import { isatty } from 'node:tty';
import { runOperation } from '../hosts/run/run.js';
import { wantsJson } from './execute.js';
import { turnText } from './text/run.js';

/** A worker keeps a log on stderr, since its result may be weeks away. */
function tell(text: string, isWorker: boolean): void {
  const line = text.replace(/\s*\n\s*/g, ' ').replace(/\p{Cc}/gu, '');
  if (isatty(2)) process.stderr.write(`\r\x1b[K${line}\n`);
  else if (isWorker && !wantsJson(process.argv)) process.stderr.write(`${line}\n`);
}

export default runOperation({
  onTurn: (turn, isWorker) => tell(turnText(turn), isWorker),
  onNews: (news) => tell(news, true),
  onStart(interrupt) {
    // The work goes on when nobody reads its log any more.
    process.stderr.on('error', () => undefined);
    // A second signal ends Owl at once, and the agents with it.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, interrupt);
  },
});
