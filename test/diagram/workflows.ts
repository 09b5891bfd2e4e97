// Workflows that are hard to draw.
import { buildWorkflow } from '../../src/workflow/workflow.js';

const step = (id, requires, more = {}) => ({ id, session_type: 'execution', requires, ...more });

export const workflowOf = (steps, rest = {}) => buildWorkflow({ id: 'flow', ...rest, steps });

/** Steps named s0, s1 and so on, each with the positions of those that it requires. */
export const numbered = (count, requiresOf, more = () => ({})) =>
  Array.from({ length: count }, (_, at) =>
    step(
      `s${at}`,
      requiresOf(at).map((other) => `s${other}`),
      more(at),
    ),
  );

const test = { check: 'test' };

export const release = {
  id: 'release',
  title: 'Release',
  inputs: { size: { enum: ['small', 'large'], default: 'small' } },
  budget: { attempts: 12, minutes: 240 },
  artifacts: { brief: { type: 'brief' }, review: { type: 'review' } },
  steps: [
    step('brief', [], {
      title: 'Agree on the brief',
      session_type: 'discussion',
      creates: ['brief'],
      gates: [{ approve: 'Is this the work to do?' }],
    }),
    step('design', ['brief'], {
      title: 'Decide the design',
      session_type: 'discussion',
      when: { input: 'size', in: ['large'] },
    }),
    step('threats', ['brief'], { title: 'Model the threats', when: { artifact: 'brief', matches: 'auth|token' } }),
    step('plan', ['design', 'threats'], { title: 'Plan the change', session_type: 'discussion' }),
    step('api_red', ['plan'], { title: 'Write failing API tests', gates: [{ ...test, expect: 'fail' }] }),
    step('api', ['api_red'], { title: 'Build the API', gates: [test] }),
    step('api_review', ['api'], {
      title: 'Review the API',
      gates: [{ judge: 'Every endpoint checks its caller.' }],
      on_fail: { goto: 'api' },
    }),
    step('schema', ['plan'], { title: 'Migrate the schema', gates: [{ run: ['make', 'migrate'] }] }),
    step('backfill', ['schema'], {
      title: 'Backfill old rows',
      gates: [{ run: ['make', 'backfill'] }],
      on_fail: { goto: 'schema', max_attempts: 2 },
    }),
    step('ui', ['plan'], { title: 'Build the screens', gates: [test] }),
    step('translate', ['ui'], { title: '画面の文言を日本語に翻訳して、用語集と照らし合わせる', optional: true }),
    step('ui_review', ['translate'], {
      title: 'Review the screens',
      gates: [{ approve: 'Do they look right?' }],
      on_fail: { goto: 'ui' },
    }),
    step('docs', ['plan'], { title: 'Write the manual', optional: true }),
    step('integrate', ['api_review', 'backfill', 'ui_review'], { title: 'Put it together', gates: [test] }),
    step('load', ['integrate'], {
      title: 'Test under load',
      gates: [{ run: ['make', 'load'] }],
      on_fail: { goto: 'schema', max_attempts: 5 },
    }),
    step('audit', ['integrate'], { title: 'Audit the dependencies', gates: [{ run: ['npm', 'audit'] }] }),
    step('review', ['load', 'audit', 'docs', 'plan'], {
      title: 'Review the whole',
      creates: ['review'],
      gates: [
        { artifact: 'review', field: 'verdict', in: ['accepted'] },
        { judge: 'The brief is met.' },
        { approve: 'Release it?' },
      ],
      on_fail: { goto: 'plan' },
    }),
    step('notes', ['review'], { title: 'Write the release notes' }),
    step('archive', ['notes'], { title: 'Archive the task', action: 'archive' }),
    step('commit', ['archive'], { title: 'Commit and push', action: 'commit' }),
  ],
};

/** Each is syntax in some format, and must come out as it went in. */
export const awkwardTexts = [
  `"double" 'single' \`tick\``,
  '[a] (b) {c} |d| ]]> ")',
  'a --> b -.-> c; end',
  "%%{init: {'theme':'dark'}}%%",
  '%% no comment',
  '<script>alert(1)</script>',
  '<img src=x onerror=y> <br>',
  'C:\\New\\Graph\\l \\\\ \\',
  '#; #35; &amp; &#60; &lt',
  'style a fill:#f00;',
  'classDef x color:#fff;',
  'go direction LR now',
  '**bold** _slant_ $$x^2$$',
  '1. fa:fa-car ﬂ°°60¶ß',
  'https://example.invalid/a',
  '設計を見直す 검토 🦉 é',
];

const ids = [
  'end',
  'graph',
  'class',
  'subgraph',
  'node',
  'edge',
  'style',
  'default',
  'click',
  'o',
  'x--x',
  'task',
  'steps',
  'heading',
  'children',
  'pending',
];

export const awkward = {
  id: 'graph',
  kind: 'composite_task',
  title: '<b>"Odd"</b> %%{init}%% \\G',
  artifacts: { brief: { type: 'brief' } },
  steps: [
    step('strict', [], { title: 'one\r\n  two\tthree \0\x1b[31m\x9b\u202e\uffff', creates: ['brief'] }),
    ...ids.map((id, at) =>
      step(id, [ids[at - 2] ?? 'strict'], {
        title: awkwardTexts[at],
        when: { artifact: 'brief', not_matches: '^"<a>\\d+[#;]-->$' },
        gates: [{ judge: awkwardTexts[at] }, { approve: awkwardTexts[at] }],
        on_fail: { goto: 'strict' },
      }),
    ),
  ],
};
