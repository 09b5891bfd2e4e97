id: critique
title: Critique
kind: markdown
description: Objections to a draft, by a reader who did not write it.
default_template: templates/default.md
validation:
  required_sections: [Objections, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:C1\b|No objections\b)'
      description: 'Start each objection with its id, from C1, or write "No objections".'
