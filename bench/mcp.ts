import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { samples } from '../test/support/samples.js';
import { times, whole } from './figures.js';
import { Case } from './measure.js';
import { owlArgs, owlProject } from './owl-project.js';

const WARM_UP_CALLS = 50;
const TARGET = 0.1;

/** A command line, and the tool call that does the same. */
type Pair = [args: string[], name: string, input: Record<string, unknown>];

/** A warm MCP call, as the SDK's client sees it, against the same CLI command. Returns a section of Markdown. */
export async function mcpReport(folder: string, runs: number): Promise<string> {
  const { workspace, owl } = await owlProject(folder, 0);
  const task = (await owl.createTask({ title: 'Limit requests', start: true })).task.id;
  const brief = { task, artifact: 'brief' };
  let edits = 0;
  const draft = () => `${samples.brief}\nEdit ${++edits}.\n`;
  const commands: Record<string, () => Pair | Promise<Pair>> = {
    status: () => [owlArgs(`status ${task}`), 'status', { task }],
    next: () => [owlArgs(`next ${task}`), 'next', { task }],
    'step show': () => [owlArgs(`step show ${task} brief`), 'status', { op: 'bundle', task, step: 'brief' }],
    'task list': () => [owlArgs('task list'), 'list', {}],
    'artifact write': () => {
      const body = draft();
      return [[...owlArgs(`artifact write ${task} brief`), `--body=${body}`], 'write_artifact', { ...brief, body }];
    },
    'step complete brief': async () => {
      await owl.writeArtifact({ ...brief, body: draft() });
      return [owlArgs(`step complete ${task} brief`), 'step', { op: 'complete', task, step: 'brief' }];
    },
    'task create': () => [owlArgs('task create Work'), 'create', { title: 'Work' }],
  };

  const client = new Client({ name: 'bench', version: '1.0.0' });
  const env = workspace.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: owlArgs('mcp'), cwd: workspace.root, env }),
  );
  try {
    const rows = [];
    for (const [title, prepare] of Object.entries(commands)) {
      const trial = async () => ({ args: (await prepare())[0], settle: assert.ok });
      const cli = new Case(workspace, trial);
      const warm = new Case(workspace, trial);
      await cli.run();
      for (let round = 0; round < runs; round++) cli.samples.push((await cli.run()).ms);
      for (let round = -WARM_UP_CALLS; round < runs; round++) {
        const [, name, input] = await prepare();
        const began = performance.now();
        const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
        if (round >= 0) warm.samples.push(performance.now() - began);
        assert.ok(!isError && (structuredContent as { changed?: boolean }).changed !== false, JSON.stringify(content));
      }
      const share = warm.ms / cli.ms;
      const cells = [whole(cli.ms), warm.ms.toFixed(1), times(share), share <= TARGET ? 'met' : 'missed'];
      rows.push(`| \`${title}\` | ${cells.join(' | ')} |`);
    }
    const { tools } = await client.listTools();
    return [
      '## MCP\n',
      `${tools.length} tools in ${whole(Buffer.byteLength(JSON.stringify(tools)))} bytes. Each call is timed after ${WARM_UP_CALLS} like it.\n`,
      '| Command | CLI, ms | MCP, ms | Share | Target of a tenth |',
      '| --- | --: | --: | --: | --: |',
      ...rows,
    ].join('\n');
  } finally {
    await client.close();
  }
}
