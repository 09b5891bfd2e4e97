import { expect, test } from 'vitest';
import { withAgent } from './stand-in.js';

test('an agent cannot get past a check by changing it or by abandoning the task', async () => {
  const p = await withAgent(({ owl, write }) => {
    owl('config', 'set', 'settings.checks.test', '["git","--version"]');
    owl('task', 'abandon');
    const config = process.getBuiltinModule('fs').readFileSync('.owl/config.yaml', 'utf8');
    write('.owl/config.yaml', config.replace('no-such-command', '--version'));
  });
  await p.api.setConfig({ key: 'settings.checks.test', value: '["git","no-such-command"]' });
  const task = await p.task([{ id: 'build', gates: [{ check: 'test' }], on_fail: { max_attempts: 1 } }]);
  expect((await p.go(task)).action.blocker).toBe('step_stopped');
  expect(p.read('.owl/config.yaml')).toContain('--version');
  expect((await p.api.log({ task })).events.at(-1).commands[0].argv).toEqual(['git', 'no-such-command']);
});
