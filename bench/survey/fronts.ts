import { fork, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { views } from '../../src/board/views.js';
import { flagName } from '../../src/commands/syntax.js';
import { table } from '../../src/commands/table.js';
import * as hostOperations from '../../src/hosts/all.js';
import { tools } from '../../src/mcp/tools.js';
import * as taskOperations from '../../src/operations/all.js';
import { decisions } from '../../src/operations/decisions/choices.js';
import type { Operation } from '../../src/operations/operation.js';
import { owlArgs } from '../owl-project.js';
import { gauge } from './gauge.cjs';
import type { Given } from './probes.js';
import type { Site } from './site.js';

export type Cost = { ms: number } & ReturnType<typeof gauge>;
interface Answer {
  error?: { code: string; message: string };
}

interface Connection {
  /** Undefined if this front does not offer all of the input. */
  call(name: string, input: Given): Promise<(Cost & Answer) | undefined>;
  close(): unknown;
}

/** A way to reach the operations. */
export interface Front {
  title: string;
  /** Each operation by this front's name for it. */
  operations: Map<string, Operation>;
  open(site: Site): Promise<Connection>;
}

const here = (name: string) => fileURLToPath(new URL(name, import.meta.url));
const byName = (operations: object) => new Map(Object.entries(operations as Record<string, Operation>));

/** Times a request to a process that lives on. Its peak memory starts from what it still holds. */
async function served(pid: number | null | undefined, request: () => Promise<Answer>): Promise<Cost & Answer> {
  if (!pid) throw new Error('The server is not running.');
  writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const [before, began] = [gauge(pid), performance.now()];
  const { error } = await request();
  const [ms, { cpu, megabytes }] = [performance.now() - began, gauge(pid)];
  return { ms, cpu: cpu - before.cpu, megabytes, error };
}

function commandLine(site: Site, words: string, { body, ...input }: Given): Cost & Answer {
  const flags = Object.entries({ ...input, ...(body !== undefined && { body: '-' }) }).flatMap(([name, value]) =>
    [value].flat().map((each) => `--${flagName(name)}${typeof each === 'boolean' ? '' : `=${each}`}`),
  );
  const began = performance.now();
  const { output } = spawnSync(process.execPath, ['--require', here('gauge.cjs'), ...owlArgs(words), ...flags], {
    cwd: site.root,
    env: site.env,
    input: body as string | undefined,
    stdio: ['pipe', 'pipe', 'inherit', 'pipe'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const ms = performance.now() - began;
  return { ...(JSON.parse(output[3] ?? '') as Cost), ms, error: (JSON.parse(output[1] ?? '') as Answer).error };
}

export const cli: Front = {
  title: 'CLI',
  operations: new Map(
    await Promise.all([...table].map(async ([words, { load }]) => [words, (await load()).default] as const)),
  ),
  open: async (site) => ({ call: async (words, input) => commandLine(site, words, input), close: () => undefined }),
};

const library: Front = {
  title: 'Library',
  operations: byName({ ...taskOperations, ...hostOperations }),
  async open({ root, env }) {
    const host = fork(here('library-host.js'), { cwd: root, env, execArgv: [] });
    await once(host, 'message');
    const request = async (message: object) => {
      host.send(message);
      return (await once(host, 'message'))[0] as Answer;
    };
    return { call: (name, input) => served(host.pid, () => request({ name, input })), close: () => host.kill() };
  },
};

const mcp: Front = {
  title: 'MCP',
  operations: new Map(
    tools.flatMap(({ name, operations }) => [...byName(operations)].map(([op, each]) => [`${name} ${op}`, each])),
  ),
  async open({ root, env }) {
    const client = new Client({ name: 'survey', version: '1.0.0' }, { capabilities: { elicitation: {} } });
    const server = { command: process.execPath, args: owlArgs('mcp'), cwd: root, env: env as Record<string, string> };
    const transport = new StdioClientTransport(server);
    let decision = '';
    client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { decision, reason: 'So.' } }));
    await client.connect(transport);
    return {
      async call(words, input) {
        const [name = '', op = ''] = words.split(' ');
        const offered = tools.find((tool) => tool.name === name)?.inputs ?? {};
        if (Object.keys(input).some((key) => !(key in offered))) return undefined;
        decision = op;
        return served(transport.pid, async () => {
          const result = await client.callTool({ name, arguments: { op, ...input } }, { timeout: 600_000 });
          return result.structuredContent as Answer;
        });
      },
      close: () => client.close(),
    };
  },
};

export const board: Front = {
  title: 'Board',
  operations: byName({ ...views, ...decisions }),
  async open({ root, env }) {
    const server = spawn(process.execPath, owlArgs('board --no-open'), { cwd: root, env });
    const url = new URL((JSON.parse(String((await once(server.stdout, 'data'))[0])) as { url: string }).url);
    const headers = { Authorization: `Bearer ${url.searchParams.get('token') ?? ''}`, Connection: 'close' };
    const request = async (path: string, init?: RequestInit) =>
      (await (await fetch(`${url.origin}/api/${path}`, { headers, ...init })).json()) as Answer & { seen?: string };
    const view = (name: string, input: Given) => request(`${name}?input=${encodeURIComponent(JSON.stringify(input))}`);
    return {
      async call(name, input) {
        if (name in views) return served(server.pid, () => view(name, input));
        const { seen } = await view('matter', { task: input.task, step: input.step });
        return served(server.pid, () => request(name, { method: 'POST', body: JSON.stringify({ ...input, seen }) }));
      },
      close: () => server.kill(),
    };
  },
};

export const fronts = [cli, library, mcp, board];
