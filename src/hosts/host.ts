import type { Entry } from '../generated/manifest.js';

export const HOOK_EVENTS = ['session-start', 'pre-tool'] as const;

/** Owl's entries in a file that belongs to the host or the user. */
export interface Settings {
  path: string;
  /** The other spelling of the file's name, which is used if it exists. */
  or?: string;
  /** The file for this user alone, which private mode prefers. */
  personal?: string;
  /** What a new file holds besides the entries. */
  start?: object;
  entries: Entry[];
}

/** A folder in the project, and its counterpart in the home folder. */
export interface Folder {
  project: string;
  global: string;
}

/** All that Owl knows of a program that runs agents. Every command loads this, so an adapter imports nothing heavy. */
export interface Host {
  name: string;
  title: string;
  /** Environment variables, any of which shows that the host started this process. */
  markers: string[];
  skills: Folder;
  /** A host that has no commands gets them as skills. */
  commands?: Folder & { format: 'markdown' | 'markdown-with-hint' | 'toml' | 'prompt-library' };
  settings: Settings[];
  /** Further files that are Owl's alone, by their paths. */
  files?: () => Record<string, string>;
  /** What a hook prints to add context, to refuse a tool, and to have the user asked first. */
  replies?: Record<'context' | 'deny', (text: string) => object> & { ask?: (text: string) => object };
  /** What the user still has to do. */
  note?: string;
}

export const MCP_SERVER = { command: 'owl', args: ['mcp'] };

/** The folder that most hosts read. Since several read more than one, a skill's text is the same in all. */
export const SHARED_SKILLS: Folder = { project: '.agents/skills', global: '.agents/skills' };

/** The commands that are a person's to decide, some only with a flag. */
export const DECISIONS: { command: string; flag?: string }[] = [
  ...['approve', 'reject', 'step waive', 'step retry', 'step accept', 'store move'].map((command) => ({ command })),
  ...['step start', 'task migrate', 'task release'].map((command) => ({ command, flag: '--force' })),
];

export const decisionGlobs = () => DECISIONS.map(({ command, flag }) => `owl ${command} *${flag ? `${flag}*` : ''}`);

/** A hook answers on stdout and never fails, since some hosts take a missing or older `owl` for a refusal. */
export const hookLine = (event: (typeof HOOK_EVENTS)[number], host: string) =>
  `owl hook ${event} --host ${host} 2>/dev/null || true`;

/** A hook in the shape that Claude Code began, and Codex and Gemini follow. With no matcher it also runs after compaction. */
export function nestedHook(name: string, command: string, timeout: number, matcher?: string): Entry {
  return {
    list: ['hooks', name],
    value: { ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout }] },
  };
}

export const wrappedContext = (additionalContext: string) => ({
  hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext },
});

export const wrappedDecision = (permissionDecision: 'deny' | 'ask', permissionDecisionReason: string) => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
});
