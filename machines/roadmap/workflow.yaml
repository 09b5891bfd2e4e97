id: roadmap
kind: composite_task
title: Roadmap
description: From a PRD and an architecture document to phases of stories, and a check that they deliver it.
use_when: A product or milestone that is described in documents, and will be built story by story.
execution_mode: interactive
allowed_children: [story]

inputs:
  prd: { description: The path of the product requirements., default: docs/prd.md }
  architecture: { description: The path of the architecture document., default: docs/architecture.md }

artifacts:
  charter: { type: charter }
  roadmap: { type: roadmap }
  outcome: { type: roadmap_outcome }

steps:
  - id: charter
    title: Draw out the requirements
    session_type: discussion
    context_file: charter.context.md
    creates: [charter]
    writes: none

  - id: phases
    title: Agree on phases and stories
    session_type: discussion
    requires: [charter]
    context_file: phases.context.md
    creates: [roadmap]
    writes: none
    gates:
      - approve: Are these the stories to build, in this order?

  - id: create_stories
    title: Create the stories
    session_type: discussion
    tier: standard
    requires: [phases]
    context_file: create_stories.context.md

  - id: reconcile
    title: Hold the product against the requirements
    session_type: execution
    tier: advanced
    requires: [create_stories]
    requires_children: true
    context_file: reconcile.context.md
    creates: [outcome]
    writes: none
    gates:
      - { artifact: outcome, field: result, in: [delivered] }
      - check: test
    on_fail: { goto: phases }

  - id: archive
    title: Archive the family
    session_type: execution
    requires: [reconcile]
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
