id: story
kind: task
title: Story
description: An approved plan with boundaries, applied item by item, then reconciled with what really happened.
use_when: One story, where you want to decide for each item whether you or the agent makes the change.
execution_mode: interactive

artifacts:
  plan: { type: story_plan }
  log: { type: story_log }
  summary: { type: story_summary }

steps:
  - id: plan
    title: Agree on the plan
    session_type: discussion
    context_file: plan.context.md
    creates: [plan]
    writes: none
    gates:
      - approve: Is this the plan to apply?

  - id: apply
    title: Apply it item by item
    session_type: discussion
    requires: [plan]
    context_file: apply.context.md
    creates: [log]
    # A discussion's changes count as the task's only where it declares them.
    writes: ['**']
    gates:
      - check: test
      - judge: >-
          The diff keeps within the plan's Boundaries. Each change belongs to an item or is listed under the log's
          Deviations, and each item that the log calls manual or agent_applied is in the diff. No test was weakened.
          A skipped or stopped item is no fault, and whether the criteria are met is for a later step.

  - id: unify
    title: Reconcile plan and result
    session_type: execution
    tier: advanced
    requires: [apply]
    context_file: unify.context.md
    creates: [summary]
    writes: none

  - id: shortfall
    title: Decide on unmet criteria
    session_type: discussion
    tier: standard
    requires: [unify]
    when: { artifact: summary, field: result, in: [partial, fail] }
    context_file: shortfall.context.md
    writes: none
    gates:
      - approve: Close the story with these criteria unmet?
    on_fail: { goto: apply }

  - id: archive
    title: Archive the task
    session_type: execution
    requires: [shortfall]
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
