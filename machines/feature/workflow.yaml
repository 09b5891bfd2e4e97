id: feature
kind: task
title: Feature
description: One change, from an approved brief to a reviewed and pushed commit.
use_when: A feature, fix or refactoring that one plan and one review can cover.
execution_mode: autonomous_after_brief

artifacts:
  brief: { type: brief }
  design: { type: design }
  plan: { type: plan }
  verification: { type: verification }
  review: { type: review }

publishes:
  - { from: '{{task.id}}/design.md', to: '{{task.id}}/design.md', optional: true }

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

  - id: plan
    title: Plan the change
    session_type: discussion
    requires: [design]
    context_file: plan.context.md
    creates: [plan]

  - id: implement
    title: Build it
    session_type: execution
    tier: advanced
    requires: [plan]
    context_file: implement.context.md
    creates: [verification]
    gates:
      - check: test

  - id: review_code
    title: Review the code
    session_type: execution
    tier: advanced
    requires: [implement]
    context_file: review_code.context.md
    creates: [review]
    writes: none
    gates:
      - { artifact: review, field: verdict, in: [accepted, accepted_with_followups] }
    on_fail: { goto: implement }

  - id: merge_docs
    title: Update and publish the docs
    session_type: execution
    requires: [review_code]
    context_file: merge_docs.context.md
    action: publish

  - id: archive
    title: Archive the task
    session_type: execution
    requires: [merge_docs]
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
