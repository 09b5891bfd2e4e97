id: charter
title: Charter
kind: markdown
description: What a PRD and an architecture document ask for, as numbered requirements.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary]
  properties:
    summary: { type: string }
validation:
  required_sections: [Purpose, Requirements, Constraints, Out of scope, Decisions]
  required_patterns:
    - pattern: '^[^A-Z\n]{0,12}R-?\d'
      description: 'Start each requirement with its id: "- R1: ...".'
