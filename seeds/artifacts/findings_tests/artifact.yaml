id: findings_tests
title: Test findings
kind: markdown
description: Faults that the tests would let through, not yet confirmed.
default_template: templates/default.md
validation:
  required_sections: [Findings, Examined, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:T1\b|No findings\b)'
      description: 'Start each finding with its id, from T1, or write "No findings".'
    - pattern: '\S:\d+|^[-+*#|\d. ]*No findings\b'
      description: 'Place each finding, as in src/app.js:12.'
