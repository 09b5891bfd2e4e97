id: adaptive
kind: task
title: Adaptive
description: Triage decides how much design and planning a change gets. Each criterion ends passed or excluded.
use_when: A change whose size and risk are not known yet, and that should get only the ceremony it needs.
execution_mode: autonomous_after_brief

artifacts:
  brief: { type: triage }
  design: { type: design }
  plan: { type: plan }
  evidence: { type: evidence }
  review: { type: review }
  final_handoff: { type: final_handoff }

publishes:
  - { from: '{{task.id}}/design.md', to: '{{task.id}}/design.md', optional: true }

steps:
  # The triage type refuses a `plan` that is too light for its size, risk and architecture.
  - id: triage
    title: Size up the request
    session_type: discussion
    context_file: triage.context.md
    creates: [brief]
    writes: none

  - id: design
    title: Decide the architecture
    session_type: discussion
    requires: [triage]
    when: { artifact: brief, field: architecture, in: [decision_needed] }
    context_file: design.context.md
    creates: [design]
    writes: none

  - id: inline_plan
    title: Note a short plan
    session_type: discussion
    tier: standard
    requires: [design]
    when: { artifact: brief, field: plan, in: [inline] }
    context_file: inline_plan.context.md
    creates: [plan]
    writes: none

  - id: approved_plan
    title: Agree on the plan
    session_type: discussion
    requires: [design]
    when: { artifact: brief, field: plan, in: [approved] }
    context_file: approved_plan.context.md
    creates: [plan]
    writes: none
    gates:
      - approve: Are these the criteria, and is this the plan to build?

  - id: build
    title: Build it
    session_type: execution
    tier: advanced
    requires: [inline_plan, approved_plan]
    context_file: build.context.md
    creates: [evidence]
    gates:
      - check: test
    on_fail: { max_attempts: 3, no_progress: 2 }

  - id: exclusions
    title: Agree on what is left out
    session_type: discussion
    tier: standard
    requires: [build]
    when: { artifact: evidence, field: scope, in: [reduced] }
    context_file: exclusions.context.md
    writes: none
    gates:
      - approve: Go on without the excluded criteria?
    on_fail: { goto: build }

  - id: review_code
    title: Review it independently
    session_type: execution
    tier: advanced
    requires: [exclusions]
    context_file: review_code.context.md
    creates: [review]
    writes: none
    gates:
      - { artifact: review, field: verdict, in: [accepted, accepted_with_followups] }
    on_fail: { goto: build }

  - id: hand_over
    title: Write the final handoff
    session_type: execution
    requires: [review_code]
    context_file: hand_over.context.md
    creates: [final_handoff]
    writes: none
    action: publish

  - id: archive
    title: Archive the task
    session_type: execution
    requires: [hand_over]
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
