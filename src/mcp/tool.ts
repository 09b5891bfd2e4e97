import type { Tool as Definition } from '@modelcontextprotocol/server';
import { suggest } from '../nearest.js';
import { type Field, invalid, type Operation } from '../operations/operation.js';

/** One or more operations behind one name. Where there are several, the input `op` chooses. */
export interface Tool {
  name: string;
  description: string;
  operations: Record<string, Operation>;
  /** The operation where `op` is left out. */
  usual?: string;
  /** The operations' inputs that the tool offers, each with what its name leaves unsaid. */
  inputs: Record<string, string>;
  /** It may run the project's commands, or push. */
  reachesOut?: true;
}

const TYPES = {
  string: { type: 'string' },
  document: { type: 'string' },
  strings: { type: 'array', items: { type: 'string' } },
  integer: { type: 'integer' },
  boolean: { type: 'boolean' },
} satisfies Record<Field['type'], object>;

/** Hosts run a read-only tool without asking, so the hint follows from what the operations declare. */
export function definitionOf({ name, description, operations, usual, inputs, reachesOut }: Tool): Definition {
  const all = Object.values(operations);
  const hasOp = all.length > 1;
  const properties = Object.entries(inputs).map(([input, about]) => {
    const field = all.map((operation) => operation.input[input]).find(Boolean);
    if (!field) throw new Error(`No operation of the tool ${name} has the input "${input}".`);
    return [input, { ...TYPES[field.type], enum: field.choices, description: about || undefined }] as const;
  });
  const required = [
    ...(hasOp && !usual ? ['op'] : []),
    ...Object.keys(inputs).filter((input) => all.every((operation) => operation.input[input]?.required)),
  ];
  const inputSchema = {
    type: 'object',
    properties: {
      ...(hasOp && { op: { type: 'string', enum: Object.keys(operations) } }),
      ...Object.fromEntries(properties),
      ...(takesToken(all) && { token: TYPES.string }),
    },
    ...(required.length > 0 && { required }),
  } as Definition['inputSchema'];
  const readOnlyHint = all.every(({ access }) => access === 'reads');
  return { name, description, inputSchema, annotations: { readOnlyHint, openWorldHint: reachesOut ?? false } };
}

const takesToken = (operations: Operation[]) => operations.some(({ access }) => access === 'works');

const isEmpty = (value: unknown) => value === '' || value === false || (Array.isArray(value) && value.length === 0);

/** The operation that a tool's arguments name, and its input. The operation checks the values. */
export function callOf({ name, operations, usual, inputs }: Tool, given: Record<string, unknown>) {
  const ops = Object.keys(operations);
  // Some models fill in every input of a tool, with null or an empty value for those that they do not mean.
  const {
    op = ops.length === 1 ? ops[0] : usual,
    token,
    ...rest
  } = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const operation = typeof op === 'string' && ops.includes(op) ? operations[op] : undefined;
  if (!operation) throw invalid(`"op" must be one of: ${ops.join(', ')}.`, `Call ${name} again with one of them.`);
  if (token !== undefined && typeof token !== 'string') throw invalid('"token" must be text.');

  const offered = Object.keys(inputs).filter((input) => Object.hasOwn(operation.input, input));
  const meant = Object.entries(rest).filter(([input, value]) => !isEmpty(value) || operation.input[input]?.required);
  const [unknown] = meant.find(([input]) => !offered.includes(input)) ?? [];
  if (unknown !== undefined) {
    const called = ops.length > 1 ? `${name} with op "${op as string}"` : name;
    throw invalid(`${called} has no input "${unknown}". ${suggest(unknown, offered)}`, 'Call it again without that.');
  }
  return { op: op as string, operation, input: Object.fromEntries(meant), token: token || undefined };
}
