id: composite_feature
kind: composite_task
title: Composite feature
description: A large change, split into child tasks and then reviewed as a whole.
use_when: Work that is too large for one review, or that several agents should share.
execution_mode: autonomous_after_brief
allowed_children: [feature, composite_feature]

artifacts:
  brief: { type: brief }
  design: { type: design }
  decomposition: { type: decomposition }
  review: { type: review }

steps:
  - id: brief
    title: Agree on the brief
    session_type: discussion
    default_variant: feature
    variants:
      feature: { title: New behaviour, context_file: brief.feature.context.md }
      root_cause: { title: A bug, context_file: brief.root_cause.context.md }
      problem_inventory: { title: A refactoring, context_file: brief.problem_inventory.context.md }
    creates: [brief]
    gates:
      - approve: Is this the work to do?

  - id: design
    title: Decide the design
    session_type: discussion
    optional: true
    requires: [brief]
    context_file: design.context.md
    creates: [design]

  - id: decompose
    title: Split it into children
    session_type: discussion
    requires: [design]
    context_file: decompose.context.md
    creates: [decomposition]

  - id: review
    title: Review the whole
    session_type: execution
    tier: advanced
    requires: [decompose]
    requires_children: true
    context_file: review.context.md
    creates: [review]
    writes: none
    gates:
      - { artifact: review, field: verdict, in: [accepted, accepted_with_followups] }
    on_fail: { goto: decompose }

  - id: archive
    title: Archive the family
    session_type: execution
    requires: [review]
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
