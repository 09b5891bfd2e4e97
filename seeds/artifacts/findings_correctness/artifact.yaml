id: findings_correctness
title: Correctness findings
kind: markdown
description: Cases in which the code does the wrong thing, not yet confirmed.
default_template: templates/default.md
validation:
  required_sections: [Findings, Examined, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:C1\b|No findings\b)'
      description: 'Start each finding with its id, from C1, or write "No findings".'
    - pattern: '\S:\d+|^[-+*#|\d. ]*No findings\b'
      description: 'Place each finding, as in src/app.js:12.'
