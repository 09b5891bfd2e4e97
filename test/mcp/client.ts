// The SDK's own client, connected over stdio to the built CLI.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished } from 'vitest';
import { bin } from '../support/project.js';

/** With `person`, the client can ask questions, and that function answers them. */
export async function connect(app, { person, env, args = [], cwd = app.root, options } = {}) {
  const capabilities = person ? { elicitation: {} } : {};
  const client = new Client({ name: 'test', version: '1.0.0' }, { capabilities, ...options });
  const asked = [];
  if (person)
    client.setRequestHandler('elicitation/create', ({ params }) => {
      asked.push(params);
      return person(params);
    });
  const launch = { command: process.execPath, args: [bin, 'mcp', ...args], cwd, env: { ...app.env, ...env } };
  await client.connect(new StdioClientTransport(launch));
  onTestFinished(() => client.close());
  const send = async (isError, name, input = {}, request) => {
    const result = await client.callTool({ name, arguments: input }, request);
    expect(result.isError ?? false, result.content[0].text).toBe(isError);
    expect(result.content).toEqual([{ type: 'text', text: JSON.stringify(result.structuredContent) }]);
    return result.structuredContent;
  };
  return { client, asked, call: (...call) => send(false, ...call), refused: (...call) => send(true, ...call) };
}

export const answer = (decision, reason) => ({ action: 'accept', content: { decision, ...(reason && { reason }) } });
