import { chmodSync } from 'node:fs';
import { begin, on } from '../gates/fixtures.js';
import { project } from '../support/project.js';

export const ship = { id: 'ship', action: 'commit' };
export const steps = [{ id: 'build' }, ship];

/** A started task in a project whose own set-up is committed. `before` prepares the checkout. */
export async function started({ files, before, flow = steps } = {}) {
  const p = await project({ files: { 'a.js': 'a', 'b.js': 'b', ...files } });
  await p.workflow(flow);
  p.commitAll('Set up');
  await before?.(p);
  return another(p);
}

export async function another(p, workflow = 'flow') {
  return on(p, (await p.api.createTask({ title: 'A task', workflow, start: true })).task.id);
}

/** A task that has written `new.js`, and is at its commit step. */
export async function built(options) {
  const t = await started(options);
  t.p.write('new.js', 'new');
  await t.complete('build');
  return t;
}

export async function checked(last = ship, options = {}) {
  const t = await begin([{ id: 'build', gates: [{ check: 'test' }] }, last], {}, options);
  await (options.check === false ? t.waive('build') : t.complete('build'));
  return t;
}

/** The paths in the last commit, without Owl's own. */
export const committed = (p) =>
  p
    .git('show', '--format=', '--name-only', '--no-renames', '-z', 'HEAD')
    .split('\0')
    .filter((path) => path && !/(^|\/)((\.owl|\.claude|tasks|docs)\/|\.mcp\.json$)/.test(path));

export function hook(p, script) {
  p.write('.git/hooks/pre-commit', `#!/bin/sh\n${script}\n`);
  chmodSync(p.path('.git/hooks/pre-commit'), 0o755);
}
