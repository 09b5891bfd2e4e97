import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer, type HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { OwlError } from '../errors.js';
import { shippedPath } from '../installation.js';
import { parseJson } from '../json.js';
import { decisions } from '../operations/decisions/choices.js';
import { invalid, invoke, type Operation } from '../operations/operation.js';
import type { SessionOptions } from '../operations/session.js';
import { views } from './views.js';

const LOOPBACK = '127.0.0.1';
const ASSETS = { 'board.js': 'text/javascript', 'board.css': 'text/css', 'icon.svg': 'image/svg+xml' };
const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cache-Control': 'no-store',
};

const newSecret = () => randomBytes(24).toString('base64url');
const digest = (text: string) => createHash('sha256').update(text).digest();
const isSecret = (given: string | undefined, secret: string) => timingSafeEqual(digest(given ?? ''), digest(secret));
const pageFile = (name: string) => readFileSync(shippedPath(`dist/board/${name}`), 'utf8');

const refuse = (
  c: Pick<Context, 'json'>,
  status: 401 | 403 | 404 | 413,
  message: string,
  fix = 'Open the URL that owl board printed.',
) => c.json({ ok: false, error: invalid(message, fix) }, status);

function inputIn(text: string): Record<string, never> {
  const input = parseJson(text);
  if (typeof input !== 'object' || !input || Array.isArray(input)) throw invalid('The input must be a JSON object.');
  return input as Record<string, never>;
}

function appFor(options: SessionOptions, token: string, ticket: string) {
  const app = new Hono<{ Bindings: HttpBindings }>();
  app.use(async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const { host = '', origin } = c.env.incoming.headers;
    const own = [LOOPBACK, 'localhost'].map(
      (name) => new URL(`http://${name}:${c.env.incoming.socket.localPort ?? 0}`).host,
    );
    // A foreign name that resolves to this machine would make a foreign page the board's own origin.
    if (!own.includes(host)) return refuse(c, 403, 'The board answers only to its own address.');
    if (origin !== undefined && origin !== `http://${host}`)
      return refuse(c, 403, 'The board answers only its own page.');
    return next();
  });

  // The page holds nothing of the project, and tells a person who lacks the token where to find it.
  const page = pageFile('index.html');
  app.get('/', (c) => c.html(page, isSecret(c.req.query('token'), token) ? 200 : 401));
  for (const [name, type] of Object.entries(ASSETS)) {
    const text = pageFile(name);
    app.get(`/${name}`, (c) => c.body(text, 200, { 'Content-Type': `${type}; charset=utf-8` }));
  }
  app.get('/enter', (c) => {
    if (!isSecret(c.req.query('ticket'), ticket)) return c.html(page, 401);
    ticket = newSecret();
    return c.redirect(`/?token=${token}`);
  });

  app.use('/api/*', async (c, next) =>
    isSecret(c.req.header('Authorization'), `Bearer ${token}`)
      ? next()
      : refuse(c, 401, 'The token is missing or wrong.'),
  );
  for (const [name, view] of Object.entries<Operation>(views))
    app.get(`/api/${name}`, async (c) =>
      c.json({ ok: true, ...(await invoke(view, inputIn(c.req.query('input') ?? '{}'), options)) }),
    );
  const small = bodyLimit({
    maxSize: 1 << 20,
    onError: (c) => refuse(c, 413, 'The request is too large.', 'Shorten it.'),
  });
  for (const [name, decision] of Object.entries<Operation>(decisions))
    app.post(`/api/${name}`, small, async (c) => {
      const input = inputIn(await c.req.text());
      if (!('seen' in input && 'task' in input)) throw invalid('A decision on the board needs "task" and "seen".');
      return c.json({ ok: true, ...(await invoke(decision, input, options)) });
    });

  app.notFound((c) => refuse(c, 404, 'There is no such page.'));
  app.onError((fault, c) => {
    const error = OwlError.from(fault);
    const status = { invalid_arguments: 400, io_error: 500, internal_error: 500 }[error.code as string] ?? 409;
    return c.json({ ok: false, error }, status as 400 | 409 | 500);
  });
  return app;
}

/** `entrance` leads to `url` once. It is for a browser's command line, which other users of the machine can read. */
export async function startBoard(options: SessionOptions, port: number) {
  const [token, ticket] = [newSecret(), newSecret()];
  const server = createAdaptorServer({ fetch: appFor({ ...options, via: 'board' }, token, ticket).fetch });
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    throw new OwlError('io_error', `Port ${port} is in use.`, {
      fix: 'Choose another with --port, or leave that out to get a free one.',
      details: { errno: 'EADDRINUSE', port },
    });
  });
  const bound = (server.address() as AddressInfo).port;
  const origin = `http://${LOOPBACK}:${bound}`;
  return { port: bound, url: `${origin}/?token=${token}`, entrance: `${origin}/enter?ticket=${ticket}` };
}
