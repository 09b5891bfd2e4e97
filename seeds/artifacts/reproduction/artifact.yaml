id: reproduction
title: Reproduction
kind: markdown
description: A fault, the test that shows it, and the possible causes in order.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary]
  properties:
    summary: { type: string }
validation:
  required_sections: [Symptom, Failing test, Hypotheses]
  required_patterns:
    - pattern: '^[^A-Z\n]{0,12}H-?2\b'
      description: 'Give at least two hypotheses: "- H1: ...", "- H2: ...".'
