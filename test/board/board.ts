// A board served by the built CLI, and a browser to look at it.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { chromium } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';

/** Starts `owl board`, which is ended with the test. */
export async function serve(app, { args = [], env } = {}) {
  const started = app.start('board', ...args, { env });
  const { child } = started;
  const stop = async () => (child.kill(), await started);
  onTestFinished(stop);
  const [line] = await once(child.stdout, 'data');
  const { url, port, error } = JSON.parse(line);
  if (error) throw new Error(error.message);
  const token = new URL(url).searchParams.get('token');

  /** `fetch` would not send a Host of the test's choosing. */
  async function send(path, { body, headers = { Authorization: `Bearer ${token}` } } = {}) {
    const call = request({ host: '127.0.0.1', port, path, headers, method: body === undefined ? 'GET' : 'POST' });
    const [response] = await once(call.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  }
  const view = async (name, input = {}) =>
    JSON.parse((await send(`/api/${name}?input=${encodeURIComponent(JSON.stringify(input))}`)).text);
  return { url, port, token, line, send, view, stop };
}

/** Another site, on this machine. It notes what is asked of it. */
export async function otherSite() {
  const asked = [];
  const server = createServer((incoming, response) => {
    asked.push(incoming.url);
    response.setHeader('Content-Type', 'text/html').end('<!doctype html><title>Elsewhere</title>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.closeAllConnections(), void server.close()));
  const { port } = server.address();
  return { port, origin: `http://127.0.0.1:${port}`, asked };
}

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find((path) => existsSync(path));

let launched;
afterAll(async () => (await launched)?.close());

/** Opens a page. Without Chromium the test is skipped, except in CI. `faults` collects the page's uncaught errors. */
export async function browse({ skip }, options = {}) {
  if (!executablePath && process.env.CI) throw new Error('There is no chromium on PATH, and CI must run these tests.');
  if (!executablePath) {
    console.warn('Skipped: there is no chromium on PATH.');
    skip('There is no chromium on PATH.');
  }
  launched ??= chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  const page = await (await launched).newPage(options);
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  onTestFinished(() => page.close());
  return {
    page,
    faults,
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    follow: (name) => page.getByRole('link', { name }).first().click(),
    shows: (words) => page.getByText(words).first().waitFor(),
  };
}

/** A feature task whose brief waits for approval. */
export async function briefed(app, title = 'Limit requests', brief = undefined) {
  const { id } = (await app.api.createTask({ title })).task;
  await app.artifact(id, 'brief', brief);
  await app.api.completeStep({ task: id, step: 'brief' });
  return id;
}
