import { join } from 'node:path';
import { answerOf, inScratch, type Report, Sandbox } from './sandbox.js';

async function ok<Result>(clone: Sandbox, ...args: string[]): Promise<Result> {
  const answer = answerOf<Result>(await clone.run(args));
  if (!answer.ok) throw new Error(`owl ${args.join(' ')}: ${answer.error.message}`);
  return answer;
}

/** Merges, and returns the paths in conflict. */
function pull(into: Sandbox, from: Sandbox): string[] {
  for (const clone of [into, from]) clone.commit();
  into.git('fetch', '--quiet', from.root, 'main');
  try {
    into.git('merge', '--no-edit', 'FETCH_HEAD');
    return [];
  } catch (error) {
    const conflicts = into.git('diff', '--name-only', '--diff-filter=U').split('\n').filter(Boolean);
    if (conflicts.length === 0) throw error;
    return conflicts;
  }
}

const eventIds = async ({ api }: Sandbox, task: string) =>
  (await api.log({ task, all: true })).events.map(({ id }) => id);

/** Two clones each create tasks, finish their own children of one parent and archive others. Then both advance one task. */
export function clones({ each }: { each: number }): Promise<Report> {
  return inScratch(async (folder) => {
    const ours = await Sandbox.create(join(folder, 'ours'));
    await ours.smallWorkflows();
    const parent = await ours.task('The parent', 'family');
    const contested = await ours.task('Done twice', 'job');
    const shares: { child: string; old: string }[] = [];
    while (shares.length < 2 * each) {
      const old = await ours.task('An old task', 'job');
      await ours.api.completeStep({ task: old, step: 'work' });
      shares.push({ old, child: await ours.task('A child', 'job', parent) });
    }
    ours.commit();
    const theirs = new Sandbox(join(folder, 'theirs'));
    ours.git('clone', '--quiet', ours.root, theirs.root);

    const created: string[] = [];
    const work = async (clone: Sandbox, side: number) => {
      for (const { child, old } of shares.slice(side * each, (side + 1) * each)) {
        created.push((await ok<{ task: { id: string } }>(clone, 'task', 'create', '--title', 'A new task')).task.id);
        await ok(clone, 'step', 'complete', child, 'work');
        await ok(clone, 'archive', old);
      }
    };
    await Promise.all([ours, theirs].map(work));
    const conflicts = pull(ours, theirs);
    const listed = new Set((await ours.api.listTasks({ all: true })).tasks.map(({ id }) => id));
    const archived = (await ours.api.listTasks({ archived: true })).total;
    const { steps, children } = await ours.api.status({ task: parent });
    const done = children.filter(({ status }) => status === 'done').length;
    const sharedIds = created.length - new Set(created).size;
    const afterMerge = await ours.complaint();

    pull(theirs, ours);
    for (const clone of [ours, theirs]) await ok(clone, 'step', 'complete', contested, 'work');
    const events = new Set([...(await eventIds(ours, contested)), ...(await eventIds(theirs, contested))]);
    pull(ours, theirs);
    const mended = (await ok<{ fixed: { task_id: string }[] }>(ours, 'doctor', '--fix')).fixed.map(
      ({ task_id }) => task_id,
    );
    const kept = new Set(await eventIds(ours, contested));
    const lost = [...events].filter((id) => !kept.has(id));

    const violations = [
      ...conflicts.map((path) => `${path} is in conflict.`),
      ...created.filter((id) => !listed.has(id)).map((id) => `${id} is not listed.`),
      ...lost.map((id) => `The event ${id} is lost.`),
      sharedIds > 0 && 'The clones gave two tasks one id.',
      archived !== shares.length && `${archived} of ${shares.length} tasks are in the archive.`,
      (done !== shares.length || steps[0]?.status !== 'ready') && 'The parent does not see that its children are done.',
      afterMerge,
      mended.join() !== contested && `Doctor mended [${mended.join()}], not just ${contested}.`,
      (await ours.api.status({ task: contested })).task.status !== 'done' && `${contested} is no longer done.`,
      await ours.complaint(),
    ];
    return {
      figures: [
        ['Tasks that each clone created, advanced and archived', `${each}, ${each}, ${each}`],
        ['Conflicts, shared ids', `${conflicts.length}, ${sharedIds}`],
        ['Children that the parent sees as done', `${done} of ${shares.length}`],
        ['After both advanced one task: tasks mended, events lost', `${mended.length}, ${lost.length}`],
      ],
      violations: violations.filter((found) => typeof found === 'string'),
    };
  });
}
