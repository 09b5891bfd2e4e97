id: research_counter
title: Counter-evidence
kind: markdown
description: The case against the likely answer.
default_template: templates/default.md
validation:
  required_sections: [Challenges, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:X1\b|No challenges\b)'
      description: 'Start each challenge with its id, from X1, or write "No challenges".'
