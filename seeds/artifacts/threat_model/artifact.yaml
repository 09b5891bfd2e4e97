id: threat_model
title: Threat model
kind: markdown
description: Threats at each trust boundary, by STRIDE, and the controls that meet them.
default_template: templates/default.md
validation:
  required_sections: [Boundaries, Controls, Findings, Examined, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:T1\b|No findings\b)'
      description: 'Start each finding with its id, from T1, or write "No findings".'
    - pattern: '\S:\d+|^[-+*#|\d. ]*No findings\b'
      description: 'Place each finding, as in src/app.js:12.'
