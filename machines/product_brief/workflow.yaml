id: product_brief
kind: task
title: Product brief
description: The case for a product, tested by a sceptic and by a seeker of opportunities, then published.
use_when: A product or a large feature needs its users, value and scope settled, before any requirements or design.
execution_mode: interactive

inputs:
  mode:
    description: Guided interviews you. Fast guesses and asks for corrections. Autonomous asks nothing until the approval.
    enum: [guided, fast, autonomous]
    default: guided

artifacts:
  notes: { type: product_brief_notes }
  product_brief: { type: product_brief }
  critique: { type: critique }
  opportunities: { type: critique_opportunity }
  answers: { type: critique_answers }

publishes:
  - { from: '{{task.id}}/product_brief.md', to: 'product/{{task.id}}-{{task.slug}}/brief.md' }
  - { from: '{{task.id}}/notes.md', to: 'product/{{task.id}}-{{task.slug}}/notes.md' }

steps:
  - id: discover
    title: Discover and draft
    session_type: discussion
    context_file: discover.context.md
    creates: [notes, product_brief]
    writes: none

  - id: doubt
    title: Review it as a sceptic
    session_type: execution
    tier: advanced
    requires: [discover]
    context_file: doubt.context.md
    creates: [critique]
    writes: none

  - id: seek_opportunity
    title: Review it for missed value
    session_type: execution
    requires: [discover]
    context_file: seek_opportunity.context.md
    creates: [opportunities]
    writes: none

  - id: revise_brief
    title: Answer the reviews
    session_type: discussion
    requires: [doubt, seek_opportunity]
    context_file: revise_brief.context.md
    creates: [product_brief, answers]
    writes: none
    gates:
      - approve: Is this the product to make? The brief and its notes will be published to the docs.

  - id: publish
    title: Publish the brief
    session_type: discussion
    requires: [revise_brief]
    context_file: publish.context.md
    writes: none
    action: publish

  - id: present
    title: Hand over the brief
    session_type: discussion
    requires: [publish]
    context_file: present.context.md
    writes: none
    action: archive
