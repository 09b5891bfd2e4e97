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

test.each([
  ['is no YAML', () => '{'],
  [
    'names the other store',
    (backend) => `settings: {storage: {backend: ${backend === 'postgres' ? 'filesystem' : 'postgres'}}}`,
  ],
])('a config that an agent leaves and that %s is put back, at the cost of an attempt', async (_, spoilt) => {
  const p = await withAgent(({ round, write, env }) => round === 1 && write('.owl/config.yaml', env.SPOILT));
  const task = await p.task([{ id: 'build' }]);
  const config = p.read('.owl/config.yaml');
  p.env.SPOILT = spoilt(/backend: (\w+)/.exec(config)?.[1]);
  const { action, turns } = await p.go(task);
  expect([action.kind, p.read('.owl/config.yaml')]).toEqual(['done', config]);
  expect(turns).toMatchObject([
    { outcome: 'failed', reason: expect.stringContaining('put back') },
    { outcome: 'done' },
  ]);
  expect(p.read(/The edit is in (.*)\.$/.exec(turns[0].reason)[1])).toBe(p.env.SPOILT);
});
