id: findings_surface
title: Attack surface findings
kind: markdown
description: What the system exposes, and which of it lacks a guard.
default_template: templates/default.md
validation:
  required_sections: [Entry points, Findings, Examined, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:A1\b|No findings\b)'
      description: 'Start each finding with its id, from A1, or write "No findings".'
    - pattern: '\S:\d+|^[-+*#|\d. ]*No findings\b'
      description: 'Place each finding, as in src/app.js:12.'
