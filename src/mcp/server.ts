import {
  type CallToolResult,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { OwlError } from '../errors.js';
import { ownVersion } from '../installation.js';
import { limits } from '../limits.js';
import { suggest } from '../nearest.js';
import { invoke } from '../operations/operation.js';
import type { SessionOptions } from '../operations/session.js';
import { showArgv } from '../workflow/gate.js';
import { type Ask, decide } from './decision.js';
import { callOf, definitionOf } from './tool.js';
import { tools } from './tools.js';

/** The SDK's own limit on a request is a minute, and a person may be at lunch. */
const ANSWER_MS = 24 * 60 * 60 * 1000;
const PROGRESS_MS = 1000;
/** JSON writes a character in up to six bytes, and a message over the limit ends the connection. */
const MESSAGE_BYTES = 7 * limits.artifactBytes;

/** A host gives its model one form or the other, so each is whole. The protocol asks for the text beside the structure. */
function resultOf(value: object): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], structuredContent: { ...value } };
}

function progressTo({ mcpReq }: ServerContext): SessionOptions['onProgress'] {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let [progress, due] = [0, 0];
  return ({ argv, elapsedMs, lastLine, ended }) => {
    if (ended || performance.now() < due) return;
    due = performance.now() + PROGRESS_MS;
    const message = `${showArgv(argv)} (${Math.floor(elapsedMs / 1000)} s) ${lastLine}`.trim();
    // A client that has gone away is no reason to lose the check's result.
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } })
      .catch(() => undefined);
  };
}

/* eslint-disable @typescript-eslint/no-deprecated -- These are the calls of the 2025 revisions, which `serve` speaks. */
function askThrough({ server }: McpServer, { mcpReq: { signal } }: ServerContext): Ask | undefined {
  if (!server.getClientCapabilities()?.elicitation?.form) return undefined;
  return async (form) => {
    const answer = await server.elicitInput(form, { signal, timeout: ANSWER_MS });
    // An answer can overtake a cancellation that arrived just before it.
    signal.throwIfAborted();
    return answer;
  };
}
/* eslint-enable @typescript-eslint/no-deprecated */

/**
 * Speaks the revisions that open with `initialize`. In those a person's answer is the reply to the server's own
 * request, and cannot arrive with a tool call. `server/discover` is an unknown method, on which clients fall back.
 */
export async function serve(options: SessionOptions): Promise<void> {
  const mcp = new McpServer({ name: 'owl', version: ownVersion() });
  // The operations check their own inputs and give coded errors, so the SDK's tool registry is not used.
  const { server } = mcp;
  server.registerCapabilities({ tools: {} });
  server.setRequestHandler('tools/list', () => ({ tools: tools.map(definitionOf) }));
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) {
      const names = tools.map(({ name }) => name);
      const message = `There is no tool "${params.name}". ${suggest(params.name, names)}`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    try {
      const { op, operation, input, token = options.token } = callOf(tool, params.arguments ?? {});
      const session = { ...options, token, onProgress: progressTo(context) };
      return resultOf(
        operation.access === 'decides'
          ? await decide(op, input, session, askThrough(mcp, context))
          : await invoke(operation, input as never, session),
      );
    } catch (fault) {
      const error = OwlError.from(fault);
      if (process.env.OWL_DEBUG) console.error(error.cause ?? error);
      return { ...resultOf(error.toJSON()), isError: true };
    }
  });
  await mcp.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MESSAGE_BYTES }));
}
