id: onboarding_map
title: Codebase map
kind: markdown
description: The parts of a codebase, and one request traced through them.
default_template: templates/default.md
validation:
  required_sections: [Parts, Trace, Gaps, Not examined]
  required_patterns:
    - pattern: '\S:\d+'
      description: 'Cite the code, as in src/app.js:12.'
    - pattern: '^[-+*#|\d. ]*(?:M1\b|No gaps\b)'
      description: 'Start each gap with its id, from M1, or write "No gaps".'
