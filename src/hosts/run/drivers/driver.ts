/** What one agent is started with. */
export interface Launch {
  /** A judge, or a step with `writes: none`. It gets no tool that writes. */
  readOnly: boolean;
  model: string | undefined;
  /** The user's own arguments for the host. */
  args: string[];
  /** What it needs outside its working folder. */
  folders: string[];
  maxUsd: number;
  env: NodeJS.ProcessEnv;
}

/** What an agent has said so far. */
export interface Report {
  /** Its last message. */
  text: string;
  usd: number;
  /** The tool that it last called. */
  doing?: string;
  /** The host could not get an answer from its model. */
  error?: string;
  /** The host ended the agent at a limit. */
  limit?: 'cost' | 'turns';
}

/** How to run one host without a person. `Event` is a line of its JSON output. */
export interface Driver<Event = never> {
  reportsCost: boolean;
  command(launch: Launch): { argv: string[]; env?: NodeJS.ProcessEnv };
  hear(event: Event, report: Report): void;
}

/** A flag before each value that is given. */
export const flag = (name: string, ...values: (string | undefined)[]): string[] =>
  values.flatMap((value) => (value === undefined ? [] : [name, value]));
