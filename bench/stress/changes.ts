import type { Sandbox } from './sandbox.js';

const plain = { type: 'plan' };
const plan = (goal: string) => `## Goal\n${goal}\n## Checklist\n- [ ] Do it.\n## Smoke test\nLook at it.\n`;

/** The changes that are broken off. Each sets its scene, and returns the command that makes it. */
export const changes: Record<string, (project: Sandbox) => Promise<string[]>> = {
  async create() {
    return ['task', 'create', '--workflow', 'feature', '--title', 'A new task'];
  },

  async complete(project) {
    await project.workflow('checked', [{ id: 'work', gates: [{ run: ['git', '--version'] }] }, { id: 'more' }]);
    const task = await project.task('A checked task', 'checked');
    await project.api.startStep({ task, step: 'work' });
    return ['step', 'complete', task, 'work'];
  },

  /** One document replaces a file, and the other needs new folders. */
  async publish(project) {
    const steps = [
      { id: 'write', creates: ['old', 'new'] },
      { id: 'publish', action: 'publish' },
    ];
    const publishes = [
      { from: '{{task.id}}/old.md', to: 'old.md' },
      { from: '{{task.id}}/new.md', to: '{{task.slug}}/deep/new.md' },
    ];
    await project.workflow('documented', steps, { artifacts: { old: plain, new: plain }, publishes });
    const written = async (title: string) => {
      const task = await project.task(title, 'documented');
      for (const artifact of ['old', 'new']) await project.api.writeArtifact({ task, artifact, body: plan(title) });
      await project.api.completeStep({ task, step: 'write' });
      return task;
    };
    await project.api.publish({ task: await written('The first edition') });
    return ['publish', await written('The second edition')];
  },

  /** A parent, a child, and a composite child with one of its own. */
  async archive(project) {
    await project.smallWorkflows();
    const parent = await project.task('The parent', 'family');
    const middle = await project.task('The middle', 'family', parent);
    for (const above of [parent, middle])
      await project.api.completeStep({
        task: await project.task(`Under ${above === parent ? 'the parent' : 'the middle'}`, 'job', above),
        step: 'work',
      });
    await project.api.completeStep({ task: middle, step: 'gather' });
    await project.api.archive({ task: middle });
    await project.api.completeStep({ task: parent, step: 'gather' });
    return ['archive', parent];
  },
};
