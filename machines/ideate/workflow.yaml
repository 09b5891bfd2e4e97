id: ideate
kind: task
title: Ideation
description: Options first and judgment after, ending in a choice and one next action.
use_when: You have a problem or a goal and want to brainstorm options before choosing one.
execution_mode: interactive

inputs:
  depth:
    description: Light ranks three to five ideas. Deep has a fresh agent add five or more, and scores them all.
    enum: [light, deep]
    default: light
  techniques:
    description: Who picks the techniques. Progressive goes from wide to narrow.
    enum: [recommended, chosen, random, progressive]
    default: recommended

artifacts:
  ideas: { type: ideas }
  further_ideas: { type: ideas_wide }
  choice: { type: ideas_choice }

steps:
  - id: diverge
    title: Collect ideas
    session_type: discussion
    context_file: diverge.context.md
    creates: [ideas]
    writes: none

  - id: widen
    title: Look where the first ideas did not
    session_type: execution
    tier: advanced
    requires: [diverge]
    when: { input: depth, in: [deep] }
    context_file: widen.context.md
    creates: [further_ideas]
    writes: none

  - id: converge
    title: Choose
    session_type: discussion
    requires: [widen]
    context_file: converge.context.md
    creates: [choice]
    writes: none
    gates:
      - approve: Are these the ideas to pursue?

  - id: present
    title: Hand over the choice
    session_type: discussion
    requires: [converge]
    context_file: present.context.md
    writes: none
    action: archive
