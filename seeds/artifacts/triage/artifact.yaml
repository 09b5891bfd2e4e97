id: triage
title: Triage
kind: markdown
description: A request as criteria, with the size and risk that decide how much planning it gets.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, size, risk, architecture, plan]
  properties:
    summary: { type: string }
    size: { type: string, enum: [small, medium, large] }
    risk: { type: string, enum: [low, medium, high] }
    architecture: { type: string, enum: [unchanged, decision_needed] }
    plan: { type: string, enum: [none, inline, approved] }
  allOf:
    - if:
        anyOf:
          - { required: [size], properties: { size: { enum: [medium, large] } } }
          - { required: [risk], properties: { risk: { const: high } } }
          - { required: [architecture], properties: { architecture: { const: decision_needed } } }
      then: { properties: { plan: { enum: [approved] } } }
      else:
        if: { required: [risk], properties: { risk: { const: medium } } }
        then: { properties: { plan: { enum: [inline, approved] } } }
validation:
  required_sections: [Goal, Acceptance criteria, Assumptions, Sizing]
  required_patterns:
    - pattern: '^[^A-Z\n]{0,12}AC-?\d'
      description: 'Start each criterion with its id: "- AC1: ...".'
