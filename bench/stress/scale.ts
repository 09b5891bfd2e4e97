import { join } from 'node:path';
import { samples } from '../../test/support/samples.js';
import { inScratch, type Report, type Run, runNode, Sandbox } from './sandbox.js';

const WARM_UPS = 2;
const TARGETS = { child: 1.5, parent: 15 };

/** A composite_feature whose children are features, each free to start. */
async function family(project: Sandbox, size: number): Promise<{ parent: string; child: string }> {
  const { api } = project;
  const task = await project.task('The parent', 'composite_feature');
  const titles = Array.from({ length: size }, (_, number) => `Part ${number + 1}`);
  const sections = titles.map((title) => `### ${title}\nScope: this part.\n`).join('');
  const body = `## Goal\nAll the parts.\n## Children\n${sections}## Order\nAll in parallel.\n`;
  await api.writeArtifact({ task, artifact: 'brief', body: samples.brief });
  await api.completeStep({ task, step: 'brief' });
  await api.approve({ task, step: 'brief' });
  await api.skipStep({ task, step: 'design', reason: 'There is nothing to decide.' });
  await api.writeArtifact({ task, artifact: 'decomposition', body });
  await api.createChild({ parent: task, from: 'decomposition' });
  // The parent's files are at their largest once it has logged its children.
  await api.completeStep({ task, step: 'decompose' });
  return { parent: task, child: (await api.listTasks({ parent: task, limit: 1 })).tasks[0]?.id ?? '' };
}

/** Times everyday commands on a task that is alone in its project, and on one of many children. */
export function scale({ children, runs }: { children: number; runs: number }): Promise<Report> {
  return inScratch(async (folder) => {
    const [small, large] = [await Sandbox.create(join(folder, 'small')), await Sandbox.create(join(folder, 'large'))];
    const lone = await small.task('Alone', 'feature');
    const { parent, child } = await family(large, children);
    const sides = [
      { name: 'lone', project: small, task: lone },
      { name: 'child', project: large, task: child },
    ];
    for (const { project, task } of sides) {
      await project.api.writeArtifact({ task, artifact: 'brief', body: samples.brief });
      project.commit();
    }

    const times = new Map<string, number[]>();
    const time = (name: string, { status, stdout, ms }: Run) => {
      if (status !== 0) throw new Error(`${name} failed: ${stdout}`);
      times.set(name, [...(times.get(name) ?? []), ms]);
    };
    const commands = { status: [], next: [], 'step start': ['brief'], 'step complete': ['brief'] };
    // The commands take turns, so that a busy moment costs them all alike.
    for (let round = 0; round < WARM_UPS + runs; round++) {
      time('node', await runNode(['-e', '0'], folder));
      time('parent', await large.run(['status', parent]));
      for (const [command, rest] of Object.entries(commands))
        for (const { name, project, task } of sides)
          time(`${name} ${command}`, await project.run([...command.split(' '), task, ...rest]));
      for (const { project, task } of sides) await project.api.reopenStep({ task, step: 'brief' });
    }

    const median = (name: string) =>
      times
        .get(name)
        ?.slice(WARM_UPS)
        .sort((a, b) => a - b)[runs >> 1] ?? NaN;
    const comparisons = [
      ...Object.keys(commands).map((command) => ({
        title: `\`${command}\`: a child against a lone task`,
        ms: median(`child ${command}`),
        base: median(`lone ${command}`),
        target: TARGETS.child,
      })),
      {
        title: "The parent's `status` against bare Node",
        ms: median('parent'),
        base: median('node'),
        target: TARGETS.parent,
      },
    ];
    const listed = (await large.api.status({ task: parent })).children.length;
    return {
      figures: [
        ['Children, and runs for each median', `${listed}, ${runs}`],
        ...comparisons.map(({ title, ms, base, target }): [string, string] => [
          title,
          `${ms.toFixed(0)} ms / ${base.toFixed(0)} ms = ${(ms / base).toFixed(2)}x (target ${target}x)`,
        ]),
      ],
      violations: [
        ...(listed === children ? [] : [`The parent lists ${listed} of ${children} children.`]),
        ...comparisons.filter(({ ms, base, target }) => !(ms <= base * target)).map(({ title }) => `Missed: ${title}.`),
      ],
    };
  });
}
