id: findings_design
title: Design findings
kind: markdown
description: What the code costs its callers and maintainers, not yet confirmed.
default_template: templates/default.md
validation:
  required_sections: [Findings, Examined, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:D1\b|No findings\b)'
      description: 'Start each finding with its id, from D1, or write "No findings".'
    - pattern: '\S:\d+|^[-+*#|\d. ]*No findings\b'
      description: 'Place each finding, as in src/app.js:12.'
