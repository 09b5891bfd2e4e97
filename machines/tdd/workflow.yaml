id: tdd
kind: task
title: Test-driven development
description: A list of cases, then cycles of red, green and refactor until each has a passing test.
use_when: New behaviour that examples can pin down, such as a parser, a calculation or a rule.
execution_mode: autonomous_after_brief

# What counts as a test. Change it here if your project keeps them elsewhere.
x-tests: &tests
  - '**/{test,tests,__tests__,spec,testdata,__snapshots__,__mocks__}/**'
  - '**/*{.test,.spec,_test}.*'
  - '**/{test_*.py,conftest.py,pytest.ini,tests.py,tests.rs,test.js}'
  - '**/{jest,vitest}.config.*'

artifacts:
  test_list: { type: test_list }
  tally: { type: test_tally }

steps:
  # The suite must pass here, or its failing in the next step would prove nothing.
  - id: list_cases
    title: List the cases
    session_type: discussion
    context_file: list_cases.context.md
    creates: [test_list]
    writes: none
    gates:
      - check: test

  - id: red
    title: Write a failing test
    session_type: execution
    requires: [list_cases]
    context_file: red.context.md
    writes: *tests
    gates:
      - { check: test, expect: fail }

  - id: green
    title: Make it pass
    session_type: execution
    requires: [red]
    context_file: green.context.md
    protect: *tests
    gates:
      - check: test

  - id: refactor
    title: Improve the code
    session_type: execution
    requires: [green]
    context_file: refactor.context.md
    protect: *tests
    gates:
      - check: test

  # Failing its first gate is what starts the next cycle, so `max_attempts` bounds the cycles.
  - id: tally
    title: Count what is left
    session_type: execution
    requires: [refactor]
    context_file: tally.context.md
    creates: [tally]
    writes: *tests
    gates:
      - { artifact: tally, field: next, in: [finish] }
      - check: test
      - judge: >-
          Each case that the tally calls green has a test that asserts it, and each dropped case has a sound reason.
          The code solves the general problem, not only the tests' inputs, and has no behaviour that no test asks
          for. State each finding as a case that a new test could show.
    on_fail: { goto: red, max_attempts: 10 }

  - id: archive
    title: Archive the task
    session_type: execution
    requires: [tally]
    context_file: archive.context.md
    action: archive

  - id: commit_push
    title: Commit and push
    session_type: execution
    requires: [archive]
    context_file: commit_push.context.md
    gates:
      - approve: Commit and push this change?
    action: commit
