import { realpathSync } from 'node:fs';
import { OwlError } from '../../errors.js';
import { limits } from '../../limits.js';
import { portable } from '../../project/containment.js';
import { worktreeAround } from '../../project/project.js';
import { mostChanged, unignoredFiles } from '../../system/listing.js';
import { projectIn, worktreePath } from '../engine/workspace.js';
import { operation } from '../operation.js';
import type { Session } from '../session.js';
import { contentBlocks, type LeftOut, wantedFiles } from './context/contents.js';
import { marked, writeSnapshot } from './context/out-file.js';
import { ShownFiles } from './context/shown-files.js';
import { plainName, treeLines } from './context/tree.js';

const USUAL_BYTES = 24_000;
const MOST_CHANGED = 15;
const MOST_LEFT_OUT = 50;
/** The parts of the size that the lists may take. The files' contents get the rest. */
const SHARE = { tree: 0.3, changed: 0.08, leftOut: 0.08 };

function checkoutOf({ project, cwd, options }: Session): string {
  const slice = options.root === undefined ? worktreeAround(realpathSync.native(cwd)) : undefined;
  return slice ? projectIn(project, worktreePath(project, slice.name)) : project.root;
}

function withoutState({ project: { root, roles } }: Session, paths: string[]): string[] {
  const state = [roles.control, roles.local_state, roles.archive].map((path) => `${portable(root, path)}/`);
  state.push(`${portable(root, roles.tasks)}/TASK-`);
  return paths.filter((path) => !state.some((start) => path.startsWith(start)));
}

/** A titled list of as many lines as fit. */
function listWithin(title: string, lines: string[], bytes: number): string {
  let size = Buffer.byteLength(`## ${title}\n\n\`\`\`\n… 0000000 more\n\`\`\`\n\n`);
  const shown = lines.filter((line) => (size += Buffer.byteLength(line) + 1) <= bytes);
  if (shown.length < lines.length) shown.push(`… ${lines.length - shown.length} more`);
  return lines.length > 0 ? `## ${title}\n\n\`\`\`\n${shown.join('\n')}\n\`\`\`\n\n` : '';
}

export default operation({
  summary: 'Print a snapshot of the repository: its tree, most-changed files, manifests and the files that you name.',
  description: 'Ignored files, binaries, secrets and links out of the project are left out, even if they are named.',
  access: 'writes',
  input: {
    include: { type: 'strings', about: 'A file, folder or glob to add, from the project root, as in .contextdump.' },
    max_bytes: { type: 'integer', min: 1000, about: `The snapshot's greatest size. The default is ${USUAL_BYTES}.` },
    out: { type: 'string', about: 'Write it to this file in the project. Only an unedited snapshot is replaced.' },
  },
  async run(session, { include = [], max_bytes = USUAL_BYTES, out }) {
    if (max_bytes > limits.artifactBytes)
      throw new OwlError('limit_exceeded', `A snapshot has at most ${limits.artifactBytes} bytes.`);
    const root = checkoutOf(session);
    const [paths, history] = await Promise.all([unignoredFiles(root), mostChanged(root)]);
    const files = new ShownFiles(root, withoutState(session, paths));

    const changed = history
      .slice(0, 1000)
      .filter(([path, commits]) => commits > 1 && !files.objection(path))
      .slice(0, MOST_CHANGED)
      .map(([path, commits]) => `${commits} ${plainName(path)}`);
    const treeBytes = max_bytes * SHARE.tree;
    const head = [
      '# Repository snapshot\n\n',
      listWithin('Tree', treeLines(files, treeBytes - 50), treeBytes),
      listWithin('Most changed, by commits', changed, max_bytes * SHARE.changed),
    ].join('');

    const leftOut: LeftOut[] = [];
    const { named, usual } = await wantedFiles(root, files, include, leftOut);
    const room = max_bytes * (1 - SHARE.leftOut) - Buffer.byteLength(marked(head));
    const blocks = contentBlocks(files, [...named, ...usual], room, leftOut);
    const reasons = leftOut.map(({ path, reason }) => `${plainName(path)}: ${reason}`);
    const tail = listWithin('Left out', reasons, max_bytes * SHARE.leftOut);
    const text = marked(`${[head, ...blocks.map(({ block }) => block), tail].join('').trimEnd()}\n`);
    return {
      ...(out === undefined ? { text } : { path: writeSnapshot(root, out, text) }),
      bytes: Buffer.byteLength(text),
      included: blocks.map(({ path, cut }) => ({ path, cut })),
      left_out: leftOut.slice(0, MOST_LEFT_OUT),
      left_out_total: leftOut.length,
    };
  },
});
