id: rfc
kind: task
title: RFC
description: A technical proposal whose every objection is answered before it is accepted and published.
use_when: A technical decision is costly to reverse or affects other people, and needs agreeing before anything is built.
execution_mode: interactive

artifacts:
  rfc: { type: rfc }
  critique: { type: critique }
  answers: { type: rfc_answers }

publishes:
  - { from: '{{task.id}}/rfc.md', to: 'rfcs/{{task.id}}-{{task.slug}}.md' }

steps:
  - id: propose
    title: Draft the proposal
    session_type: discussion
    context_file: propose.context.md
    creates: [rfc]
    writes: none

  - id: object
    title: Raise objections
    session_type: execution
    tier: advanced
    requires: [propose]
    context_file: object.context.md
    creates: [critique]
    writes: none

  - id: revise_rfc
    title: Answer the objections
    session_type: discussion
    requires: [object]
    context_file: revise_rfc.context.md
    creates: [rfc, answers]
    writes: none
    gates:
      - judge: >-
          Each accepted objection is met in the RFC's text, each rejected one is refuted and not merely denied, and each
          deferred one is among its drawbacks or open questions. What the RFC says of the present code is true.
      - approve: Is this RFC accepted?

  - id: publish
    title: Publish the RFC
    session_type: discussion
    requires: [revise_rfc]
    context_file: publish.context.md
    writes: none
    action: publish

  - id: present
    title: Hand over the RFC
    session_type: discussion
    requires: [publish]
    context_file: present.context.md
    writes: none
    action: archive
