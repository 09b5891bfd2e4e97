import { describe, expect, it } from 'vitest';
import { node, project, refusal } from '../support/project.js';
import { samples } from '../support/samples.js';
import { briefed, browse, otherSite, serve } from './board.js';

const FIXED = node('if (!fs.existsSync("fixed.js")) { console.log("<b>1 test failed</b>"); process.exit(1) }');

describe('the page', () => {
  it('shows a brief as it comes, and approves it from the keyboard, so that the CLI advances', async (test) => {
    const { page, shows, faults } = await browse(test);
    const app = await project();
    await page.goto((await serve(app)).url);
    await shows('Nothing waits for you');
    const task = await briefed(app);
    await page.getByRole('heading', { name: 'Acceptance criteria' }).waitFor();
    const focused = () => page.evaluate(() => document.activeElement.textContent);
    for (let tabs = 0; tabs < 20 && (await focused()) !== 'Approve'; tabs++) await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await shows('Approved.');
    expect(app.ok('next', task).action).toMatchObject({ kind: 'dispatch_step', step_id: 'design' });
    expect(app.ok('log', task).events.at(-1)).toMatchObject({ type: 'step.approved', via: 'board', by: 'tester' });
    expect(faults).toEqual([]);
  });

  it('keeps what a person is reading until they ask for the new version, and rejects with a reason', async (test) => {
    const { page, shows, press } = await browse(test);
    const app = await project();
    const task = await briefed(app);
    await page.goto((await serve(app)).url);
    await page.getByRole('heading', { name: 'Acceptance criteria' }).waitFor();
    await app.artifact(task, 'brief', `${samples.brief}\nAnd drop the database.\n`);
    await shows('This has changed since you opened it.');
    expect(await page.getByText('drop the database').count()).toBe(0);
    expect(await page.getByRole('button', { name: 'Approve' }).isDisabled()).toBe(true);
    await press('Show it as it is now');
    await shows('drop the database');
    await page.getByRole('button', { name: 'Accept as it is now' }).waitFor();
    await press('Reject');
    await shows('Give a reason to reject.');
    await page.getByLabel('Reason').fill('Keep the database.');
    await press('Reject');
    await shows('Rejected.');
    expect(JSON.stringify(app.ok('step', 'show', task, 'brief'))).toContain('Keep the database.');
  });

  it("shows a stop's output and diff, retries it, and waives it only for the code that was shown", async (test) => {
    const { page, shows, press } = await browse(test);
    const app = await project();
    const task = await app.task([{ id: 'work', gates: [{ run: FIXED }], on_fail: { max_attempts: 1 } }]);
    const fail = () => refusal(app.api.completeStep({ task, step: 'work' }));
    app.write('limit.js', 'const limit = 101;\n');
    await fail();
    await page.goto((await serve(app)).url);
    await shows('+const limit = 101;');
    expect(await page.locator('.output').textContent()).toBe('<b>1 test failed</b>');
    await press('Retry');
    await shows('The step has new attempts.');
    app.write('limit.js', 'const limit = 102;\n');
    await fail();
    await page.reload();
    await shows('+const limit = 102;');
    await page.getByLabel('Reason').fill('It fails on main too.');
    // The page is held still, so that it is the server that notices.
    await page.route('**/api/pulse*', () => undefined);
    app.write('late.js', 'unseen();\n');
    await press('Waive');
    await shows('Nothing was decided.');
    await press('Show it as it is now');
    await shows('+unseen();');
    await press('Waive');
    await shows('Waived.');
    expect(await app.steps(task)).toEqual({ work: 'done' });
  });

  it('replays a repair loop on the diagram, with a link for each moment', async (test) => {
    const { page, shows, follow, faults } = await browse(test);
    const app = await project();
    const task = await app.task([
      { id: 'build' },
      { id: 'check', gates: [{ run: FIXED }], on_fail: { goto: 'build' } },
    ]);
    await app.api.completeStep({ task, step: 'build' });
    await refusal(app.api.completeStep({ task, step: 'check' }));
    app.write('fixed.js', 'mended();\n');
    for (const step of ['build', 'check']) await app.api.completeStep({ task, step });
    await page.goto(`${(await serve(app)).url}#/tasks/${task}`);
    const drawn = (states) => page.getByRole('img', { name: states }).getAttribute('src');
    const pictures = [await drawn('build is done, check is done')];
    await page.getByRole('slider').press('Home');
    pictures.push(await drawn('build is ready, check is pending'));
    await page.keyboard.press('ArrowRight');
    pictures.push(await drawn('build is done, check is ready'));
    await page.keyboard.press('ArrowRight');
    pictures.push(await drawn('build is ready, check is pending'));
    expect(new Set(pictures).size).toBe(4);
    await page.reload();
    expect(await page.locator('[aria-current=step]').textContent()).toContain('check failed its gate, back to build');
    await follow('Evidence');
    await shows('exited with 0');
    await follow('Changes');
    await shows('+mended();');
    expect(faults).toEqual([]);
  });

  it("searches the tasks at a phone's width, follows the CLI, and says when the board has gone", async (test) => {
    const { page, shows } = await browse(test, { viewport: { width: 375, height: 700 } });
    const app = await project();
    await briefed(app, `Long${'g'.repeat(150)}`);
    const board = await serve(app);
    await page.goto(`${board.url}#/tasks`);
    await shows('Longgg');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    await page.keyboard.type('/export csv');
    await shows('No task matches');
    app.ok('task', 'create', 'Export as CSV');
    await shows('Export as CSV');
    expect(page.url()).toContain('search=export+csv');
    await board.stop();
    await shows('The board is not answering');
  });

  it('redraws a workflow as it is saved, with its findings', async (test) => {
    const { page, shows } = await browse(test);
    const app = await project();
    await app.workflow([{ id: 'first' }, { id: 'second' }]);
    await page.goto(`${(await serve(app)).url}#/workflows/flow`);
    await shows('The checker found no fault.');
    const path = '.owl/workflows/flow/workflow.yaml';
    const sound = app.read(path);
    app.write(path, sound.replace('- first', '- frist'));
    await shows(/^Line \d+: .*frist/);
    app.write(path, sound.replace('second', 'renamed'));
    await page.locator('.diagram img[src*=renamed]').waitFor();
    await shows('The checker found no fault.');
  });

  it('keeps a hostile title and artifact as text, and loads nothing that they name', async (test) => {
    const { page, shows, faults } = await browse(test, { bypassCSP: true });
    const [app, other] = [await project(), await otherSite()];
    const title = `<img src=${other.origin}/a onerror=window.ran=1><script>window.ran=1</script>`;
    const markup = `${title}\n\n![pixel](${other.origin}/b) [run](javascript:window.ran=1) [site](${other.origin}/c)`;
    const task = await briefed(app, title, `${samples.brief}\n${markup}\n`);
    const { url } = await serve(app);
    for (const view of ['tasks', `tasks/${task}`, `tasks/${task}/artifacts`, `inbox/${task}/brief`]) {
      await page.goto(`${url}#/${view}`);
      await page.reload({ waitUntil: 'load' });
      await page.locator('.row, .diagram, .prose').first().waitFor();
      await shows(title);
      expect(await page.evaluate(() => window.ran)).toBeUndefined();
    }
    expect(await page.locator('.prose :is(img, script)').count()).toBe(0);
    expect(await page.locator('.prose a').allTextContents()).toEqual(['site']);
    expect([other.asked, faults]).toEqual([[], []]);
  });

  it('shows nothing without the token, and takes no decision from another site that has it', async (test) => {
    const { page, shows } = await browse(test);
    const [app, other] = [await project(), await otherSite()];
    const task = await briefed(app);
    const { url, token } = await serve(app);
    const { origin } = new URL(url);
    await page.goto(origin);
    await shows('This link lacks the token');
    expect(await page.content()).not.toContain('Limit requests');

    await page.goto(other.origin);
    const body = JSON.stringify({ task, step: 'brief', seen: (await app.api.inbox()).items[0].seen });
    const outcome = await page.evaluate(
      ([address, init]) => fetch(address, init).then(String, () => 'refused'),
      [`${origin}/api/approve`, { method: 'POST', body, headers: { Authorization: `Bearer ${token}` } }],
    );
    expect([outcome, (await app.steps(task)).brief]).toEqual(['refused', 'awaiting_approval']);
  });
});
