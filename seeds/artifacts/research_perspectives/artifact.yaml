id: research_perspectives
title: Perspectives
kind: markdown
description: The evidence as five kinds of expert would read it.
default_template: templates/default.md
validation:
  required_sections: [Perspectives, Contradictions, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:P1\b|No contradictions\b)'
      description: 'Start each contradiction with its id, from P1, or write "No contradictions".'
