import { describe, expect, it } from 'vitest';
import { readWorkflow } from '../../src/workflow/read.js';
import { buildWorkflow } from '../../src/workflow/workflow.js';

/** Two steps, with `line` as the seventh line, inside the second. */
const withLine = (line) => `id: flow
artifacts: { plan: { type: plan } }
steps:
  - { id: a, session_type: execution }
  - id: b
    session_type: execution
    ${line}
`;

describe('a workflow', () => {
  it.each([
    ['requirez: [a]', 'unknown_key', 'Did you mean "requires"?'],
    ['requires: a', 'invalid_type', 'a list'],
    ['requires: [c]', 'unknown_step', '"c"'],
    ['requires: [b]', 'cycle', 'wait for each other'],
    ['creates: [plna]', 'unknown_artifact', 'Did you mean "plan"?'],
    ['tier: huge', 'invalid_value', 'standard, advanced'],
    ['id: c', 'duplicate_key', 'twice'],
    ['title: Fix: this', 'invalid_yaml', 'quotes'],
    ['title:\u00a0Fix', 'invalid_yaml', 'no-break'],
    ['default_variant: x', 'unknown_variant', '"x"'],
    ['on_fail: { goto: a }', 'invalid_goto', 'one before it'],
    ['requires_children: true', 'not_composite', 'composite_task'],
    ['gates: [{ check: test, approve: Good }]', 'invalid_gate', 'its own list item'],
    ['gates: [{ artifact: plan, field: a, in: [b] }]', 'artifact_not_created', '"plan"'],
    ['when: { input: size, in: [big] }', 'unknown_input', '"size"'],
    ['context_file: ../../x.md', 'path_outside_root', 'leads out'],
    ['context_file: "C:\\\\x.md"', 'path_outside_root', 'leads out'],
    ['writes: [../**]', 'path_outside_root', 'leads out'],
  ])('with %s is refused at that line', (line, code, message) => {
    expect(readWorkflow(withLine(line), 'flow.yaml').problems).toMatchObject([
      { code, line: 7, message: expect.stringContaining(message) },
    ]);
  });

  it.each(['x-owner: me', 'requires:'])('may have %s', (line) => {
    expect(readWorkflow(withLine(line), 'flow.yaml').problems).toEqual([]);
  });

  it("keeps the spelling of a command's numbers", () => {
    const { value } = readWorkflow(withLine('gates: [{ run: [tox, -e, 3.10, 007, 4], timeout: 1.50 }]'), 'flow.yaml');
    expect(buildWorkflow(value).steps.get('b').gates).toMatchObject([
      { run: ['tox', '-e', '3.10', '007', '4'], timeout: 1.5 },
    ]);
  });

  it('cannot store an artifact over a state file', () => {
    const text = withLine('').replace('type: plan', 'type: plan, storage: { path: "{{task.id}}/task.yaml" }');
    expect(readWorkflow(text, 'flow.yaml').problems).toMatchObject([{ code: 'invalid_path', line: 2 }]);
  });
});
