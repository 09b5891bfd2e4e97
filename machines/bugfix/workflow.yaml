id: bugfix
kind: task
title: Bug fix
description: A failing test, a proved cause, a fix that leaves the test alone, and tests around it.
use_when: Something that should work does not, and the cause is not known for sure.
execution_mode: autonomous

# What counts as a test. Change it here if your project keeps them elsewhere.
x-tests: &tests
  - '**/{test,tests,__tests__,spec,testdata,__snapshots__,__mocks__}/**'
  - '**/*{.test,.spec,_test}.*'
  - '**/{test_*.py,conftest.py,pytest.ini,tests.py,tests.rs,test.js}'
  - '**/{jest,vitest}.config.*'

artifacts:
  reproduction: { type: reproduction }
  diagnosis: { type: diagnosis }
  final_handoff: { type: final_handoff }

steps:
  - id: reproduce
    title: Reproduce it and rank the causes
    session_type: discussion
    context_file: reproduce.context.md
    creates: [reproduction]
    writes: *tests
    gates:
      - { check: test, expect: fail }

  - id: isolate
    title: Isolate the cause
    session_type: execution
    tier: advanced
    requires: [reproduce]
    context_file: isolate.context.md
    creates: [diagnosis]
    writes: none
    gates:
      - { artifact: diagnosis, field: cause, in: [proved] }
    on_fail: { goto: reproduce }

  - id: fix
    title: Remove the cause
    session_type: execution
    tier: advanced
    requires: [isolate]
    context_file: fix.context.md
    protect: *tests
    gates:
      - check: test

  - id: protect
    title: Keep it from coming back
    session_type: execution
    requires: [fix]
    context_file: protect.context.md
    creates: [final_handoff]
    writes: *tests
    gates:
      - check: test
      - judge: >-
          The change removes the cause that the diagnosis names, wherever it occurs, and does not merely hide the
          symptom or single out the test's input. The test in the reproduction still asserts the right behaviour, and
          would fail without the change. No test was weakened or switched off, and nothing unrelated changed.
    on_fail: { goto: fix }

  - id: archive
    title: Archive the task
    session_type: execution
    requires: [protect]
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
