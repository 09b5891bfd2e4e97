// Owl's hooks for OpenCode. Where `owl` is missing or fails, they do nothing.
import { exec } from 'node:child_process';

export const OwlHooks = async ({ directory }) => {
  const hook = (event, payload) =>
    new Promise((resolve) => {
      const child = exec(`owl hook ${event} --host opencode`, { cwd: directory, timeout: 10_000 }, (error, output) =>
        resolve(error || !output.startsWith('{') ? {} : JSON.parse(output)),
      );
      child.stdin.on('error', () => {}).end(JSON.stringify(payload));
    });
  // One card until a session is compacted: a system prompt that changes would spoil the model's cache.
  const cards = new Map();
  return {
    'experimental.chat.system.transform': async ({ sessionID }, { system }) => {
      if (!cards.has(sessionID)) cards.set(sessionID, hook('session-start', {}));
      const { context } = await cards.get(sessionID);
      if (context) system.push(context);
    },
    event: async ({ event }) => {
      if (event.type === 'session.compacted') cards.delete(event.properties.sessionID);
    },
    'tool.execute.before': async ({ tool }, { args }) => {
      if (!/edit|write|patch/.test(tool)) return;
      const { deny } = await hook('pre-tool', { tool_name: tool, tool_input: args });
      if (deny) throw new Error(deny);
    },
  };
};
