import { answerOf, inScratch, type Report, Sandbox } from './sandbox.js';

/** Many agents, each a row of real processes, create a task, claim any free one and complete it, over and over. */
export function contention({ processes, rounds }: { processes: number; rounds: number }): Promise<Report> {
  return inScratch(async (folder) => {
    const project = await Sandbox.create(folder);
    await project.smallWorkflows();
    const violations: string[] = [];
    const created = new Map<string, string>();
    const holders = new Map<string, string[]>();
    const completed = new Map<string, string>();
    const times: number[] = [];

    async function call<Result>(agent: string, ...args: string[]): Promise<Result | undefined> {
      const run = await project.run(args, { env: { OWL_ACTOR: agent } });
      times.push(run.ms);
      const answer = answerOf<Result>(run);
      if (answer.ok) return answer;
      // Each agent creates a task before it claims one, so even an empty queue is a fault.
      violations.push(`owl ${args.join(' ')}: ${answer.error.code}: ${answer.error.message}`);
      return undefined;
    }

    async function work(agent: string): Promise<void> {
      for (let round = 0; round < rounds; round++) {
        const title = `Round ${round} of ${agent}`;
        const made = await call<{ task: { id: string } }>(
          agent,
          'task',
          'create',
          '--workflow=job',
          `--title=${title}`,
        );
        if (made) created.set(made.task.id, title);
        const claim = await call<{ task_id: string; token: string }>(agent, 'task', 'claim', '--next');
        if (!claim) continue;
        holders.set(claim.task_id, [...(holders.get(claim.task_id) ?? []), agent]);
        if (await call(agent, 'step', 'complete', claim.task_id, 'work', '--token', claim.token))
          completed.set(claim.task_id, agent);
      }
    }

    await Promise.all(Array.from({ length: processes }, (_, number) => work(`agent-${number}`)));
    const failed = violations.length;

    const stored = new Map((await project.api.listTasks({ all: true })).tasks.map((task) => [task.id, task]));
    const lost = [...created].filter(([id, title]) => stored.get(id)?.title !== title).map(([id]) => id);
    for (const [task, agent] of completed) {
      const events = stored.get(task)?.status === 'done' ? (await project.api.log({ task })).events : [];
      if (events.length !== 2 || events[1]?.by !== agent) lost.push(task);
    }
    const shared = [...holders].filter(([, agents]) => agents.length > 1);
    violations.push(
      ...lost.map((id) => `A change to ${id} was answered with ok, and is not on disk.`),
      ...shared.map(([id, agents]) => `${id} was given to ${agents.join(' and ')}.`),
    );
    if (stored.size !== processes * rounds)
      violations.push(`${stored.size} of ${processes * rounds} tasks are stored.`);
    const complaint = await project.complaint();
    return {
      figures: [
        ['Processes at once x rounds', `${processes} x ${rounds}`],
        ['Tasks created, claimed, completed', `${created.size}, ${holders.size}, ${completed.size}`],
        ['Answers of `ok` that are not on disk', lost.length],
        ['Tasks with two holders', shared.length],
        ['Commands that crashed or were refused', `${failed} of ${times.length}`],
        ['Slowest command', `${Math.round(Math.max(...times))} ms`],
      ],
      violations: complaint ? [...violations, complaint] : violations,
    };
  });
}
