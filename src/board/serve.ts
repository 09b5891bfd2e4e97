import { spawn } from 'node:child_process';
import { isatty } from 'node:tty';
import { invalid, operation } from '../operations/operation.js';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

function openBrowser(url: string): void {
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  spawn(program, [...args, url], { stdio: 'ignore', detached: true })
    // Without a browser there is still the printed URL.
    .on('error', () => undefined)
    .unref();
}

export default operation({
  summary: 'Serve a local page on which a person sees every task, decides what waits, and replays history.',
  description: 'It prints its URL, and serves until it is interrupted. Whoever has the URL on this machine can decide.',
  access: 'writes',
  input: {
    port: { type: 'integer', min: 0, about: 'The port on 127.0.0.1. The default is a free one.' },
    no_open: { type: 'boolean', about: 'Do not open the browser. It is opened only from a terminal.' },
  },
  async run({ project: { root }, options: { env, by } }, { port = 0, no_open }) {
    if (port > 65535) throw invalid('"port" must be at most 65535.');
    const { startBoard } = await import('./server.js');
    const { entrance, ...board } = await startBoard({ root, env, by }, port);
    if (!no_open && isatty(1)) openBrowser(entrance);
    return board;
  },
});
