id: onboard
kind: task
title: Onboarding
description: A guide to a codebase, checked by a reader who is new to it.
use_when: You are new to this codebase, or someone else will be. It changes no code.
execution_mode: autonomous

inputs:
  depth:
    description: Full has the structure and the practice studied separately first.
    enum: [quick, full]
    default: full
  keep:
    description: Whether the guide stays with the task or is also published to the docs.
    enum: [task, docs]
    default: task

artifacts:
  map: { type: onboarding_map }
  practice: { type: onboarding_practice }
  onboarding: { type: onboarding }

publishes:
  - { from: '{{task.id}}/onboarding.md', to: 'onboarding/{{task.slug}}.md' }

steps:
  - id: map_code
    title: Map the code
    session_type: execution
    when: { input: depth, in: [full] }
    context_file: map_code.context.md
    creates: [map]
    writes: none

  - id: learn_practice
    title: Learn how it is worked on
    session_type: execution
    when: { input: depth, in: [full] }
    context_file: learn_practice.context.md
    creates: [practice]
    writes: none

  - id: write_guide
    title: Write the guide
    session_type: execution
    tier: advanced
    requires: [map_code, learn_practice]
    context_file: write_guide.context.md
    creates: [onboarding]
    writes: none
    gates:
      - judge: >-
          Follow the guide as a newcomer. Its paths and names exist, the traced request really takes that route, its
          commands match the project's scripts, and it tells you where a typical change and its test would go.

  - id: publish
    title: Publish the guide
    session_type: discussion
    requires: [write_guide]
    when: { input: keep, in: [docs] }
    context_file: publish.context.md
    writes: none
    action: publish

  - id: present
    title: Present the guide
    session_type: discussion
    requires: [publish]
    context_file: present.context.md
    writes: none
    action: archive
