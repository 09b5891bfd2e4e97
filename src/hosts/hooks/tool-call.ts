/** What a host tells a hook. Each host has its own names for the same things. */
export interface Payload {
  cwd?: string;
  workspace_roots?: string[];
  tool_name?: string;
  toolName?: string;
  tool_input?: unknown;
  toolArgs?: unknown;
  command?: string;
}

const EDITS = /edit|write|create|replace|patch|insert|delete/i;
const PATH_KEY = /^(file_?path|path|target_file)$/i;
const PATCHED = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *(.+?)\s*$/gm;

function argumentsOf({ tool_input, toolArgs }: Payload): unknown {
  const given = tool_input ?? toolArgs;
  return typeof given === 'string' && given.startsWith('{') ? JSON.parse(given) : given;
}

/** Every text in a value, with the key that it stands under. */
function textsIn(value: unknown, key = ''): [key: string, text: string][] {
  if (typeof value === 'string') return [[key, value]];
  return value && typeof value === 'object'
    ? Object.entries(value).flatMap(([name, inner]) => textsIn(inner, name))
    : [];
}

/** The files that a call to an editing tool would change. */
export function editedPaths(payload: Payload): string[] {
  const tool = payload.tool_name ?? payload.toolName ?? '';
  if (!EDITS.test(tool)) return [];
  return textsIn(argumentsOf(payload)).flatMap(([key, text]) => {
    if (PATH_KEY.test(key)) return text;
    return /patch/i.test(tool) ? [...text.matchAll(PATCHED)].map(([, path = '']) => path) : [];
  });
}

export function shellCommand(payload: Payload): string | undefined {
  return payload.command ?? textsIn(argumentsOf(payload)).find(([key]) => key === 'command')?.[1];
}
