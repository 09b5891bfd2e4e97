id: assess
kind: task
title: Assessment
description: A recommendation, measured against criteria that were agreed before the evidence came in.
use_when: You must decide whether to adopt, upgrade, replace or keep something, or whether it is ready. It changes nothing.
execution_mode: autonomous_after_brief

artifacts:
  criteria: { type: assessment_criteria }
  assessment: { type: assessment }

steps:
  - id: set_criteria
    title: Agree on the bar
    session_type: discussion
    context_file: set_criteria.context.md
    creates: [criteria]
    writes: none
    gates:
      - approve: Are these the criteria to decide by?

  - id: measure
    title: Measure it against the bar
    session_type: execution
    tier: advanced
    requires: [set_criteria]
    context_file: measure.context.md
    creates: [assessment]
    writes: none
    gates:
      - judge: >-
          Each outcome rests on evidence that you can find again, held against the bar as it was agreed. The
          recommendation follows from the outcomes, and the alternatives were held to the same bar.

  - id: present
    title: Present the recommendation
    session_type: discussion
    requires: [measure]
    context_file: present.context.md
    writes: none
    action: archive
