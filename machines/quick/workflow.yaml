id: quick
kind: task
title: Quick change
description: A few lines of brief, the change with its tests, and a commit.
use_when: A small, local change that is easy to undo and needs no plan or review.
execution_mode: autonomous

artifacts:
  brief: { type: quick_brief }
  evidence: { type: evidence }

steps:
  - id: brief
    title: Say what changes
    session_type: discussion
    tier: standard
    context_file: brief.context.md
    creates: [brief]
    writes: none

  - id: implement
    title: Make the change
    session_type: execution
    requires: [brief]
    context_file: implement.context.md
    creates: [evidence]
    gates:
      - check: test

  - id: commit_push
    title: Commit and push
    session_type: execution
    requires: [implement]
    context_file: commit_push.context.md
    gates:
      - approve: Commit and push this change?
    action: commit
