id: onboarding_practice
title: Working practice
kind: markdown
description: How a codebase is built, tested and changed.
default_template: templates/default.md
validation:
  required_sections: [Commands, Conventions, Gaps, Not examined]
  required_patterns:
    - pattern: '\S:\d+'
      description: 'Cite the code, as in src/app.js:12.'
    - pattern: '^[-+*#|\d. ]*(?:P1\b|No gaps\b)'
      description: 'Start each gap with its id, from P1, or write "No gaps".'
