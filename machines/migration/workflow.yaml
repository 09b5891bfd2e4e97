id: migration
kind: composite_task
title: Migration
description: An inventory, slices as child tasks, a rollback plan, and a go or no-go before the cutover.
use_when: Replacing a library, API, schema or platform that many places depend on, with a way back.
execution_mode: autonomous_after_brief
allowed_children: [feature, quick]

artifacts:
  inventory: { type: migration_inventory }
  slices: { type: migration_slices }
  rollback: { type: rollback_plan }
  readiness: { type: go_no_go }
  final_handoff: { type: final_handoff }

steps:
  - id: inventory
    title: Find all that must move
    session_type: discussion
    context_file: inventory.context.md
    creates: [inventory]
    writes: none

  - id: slice
    title: Cut it into slices
    session_type: discussion
    requires: [inventory]
    context_file: slice.context.md
    creates: [slices]
    writes: none

  - id: rollback
    title: Plan the way back
    session_type: discussion
    requires: [slice]
    context_file: rollback.context.md
    creates: [rollback]
    writes: none
    gates:
      - approve: Start these slices, with this way back?
    on_fail: { goto: slice }

  - id: create_slices
    title: Create the slices
    session_type: discussion
    tier: standard
    requires: [rollback]
    context_file: create_slices.context.md

  - id: go_no_go
    title: Decide go or no-go
    session_type: execution
    tier: advanced
    requires: [create_slices]
    requires_children: true
    context_file: go_no_go.context.md
    creates: [readiness]
    writes: none
    gates:
      - { artifact: readiness, field: decision, in: [go] }
      - check: test
      - approve: Go ahead with the cutover?
    on_fail: { goto: slice }

  - id: cutover
    title: Switch over
    session_type: execution
    tier: advanced
    requires: [go_no_go]
    context_file: cutover.context.md
    creates: [final_handoff]
    gates:
      - check: test

  - id: archive
    title: Archive the family
    session_type: execution
    requires: [cutover]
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
