id: research
kind: task
title: Research
description: An answer with sources and a confidence, at one of four depths.
use_when: A question needs looking into, with sources that can be checked. It changes nothing.
execution_mode: autonomous

inputs:
  depth:
    description: Quick is one pass. Standard plans it and checks the sources. Extensive adds a search for counter-evidence. Deep adds five perspectives.
    enum: [quick, standard, extensive, deep]
    default: standard

artifacts:
  questions: { type: research_plan }
  notes: { type: research_notes }
  counter: { type: research_counter }
  perspectives: { type: research_perspectives }
  research: { type: research }
  source_check: { type: research_check }

steps:
  - id: pose_questions
    title: Pose the questions
    session_type: discussion
    when: { input: depth, in: [standard, extensive, deep] }
    context_file: pose_questions.context.md
    creates: [questions]
    writes: none

  - id: gather
    title: Gather the evidence
    session_type: execution
    requires: [pose_questions]
    when: { input: depth, in: [extensive, deep] }
    context_file: gather.context.md
    creates: [notes]
    writes: none

  - id: seek_counter
    title: Seek counter-evidence
    session_type: execution
    requires: [pose_questions]
    when: { input: depth, in: [extensive, deep] }
    context_file: seek_counter.context.md
    creates: [counter]
    writes: none

  - id: compare_views
    title: Read it from five sides
    session_type: execution
    tier: advanced
    requires: [gather, seek_counter]
    when: { input: depth, in: [deep] }
    context_file: compare_views.context.md
    creates: [perspectives]
    writes: none

  - id: answer
    title: Answer the question
    session_type: execution
    tier: advanced
    requires: [compare_views]
    context_file: answer.context.md
    creates: [research]
    writes: none

  - id: check_sources
    title: Check the sources
    session_type: execution
    requires: [answer]
    when: { input: depth, in: [standard, extensive, deep] }
    context_file: check_sources.context.md
    creates: [source_check]
    writes: none
    gates:
      - { artifact: source_check, field: verdict, in: [accepted] }
    on_fail: { goto: answer }

  - id: present
    title: Present the answer
    session_type: discussion
    requires: [check_sources]
    context_file: present.context.md
    writes: none
    action: archive
