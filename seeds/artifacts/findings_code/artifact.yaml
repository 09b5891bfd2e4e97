id: findings_code
title: Code security findings
kind: markdown
description: Weaknesses in the code, not yet confirmed.
default_template: templates/default.md
validation:
  required_sections: [Findings, Examined, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:C1\b|No findings\b)'
      description: 'Start each finding with its id, from C1, or write "No findings".'
    - pattern: '\S:\d+|^[-+*#|\d. ]*No findings\b'
      description: 'Place each finding, as in src/app.js:12.'
