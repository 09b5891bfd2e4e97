id: ideas_wide
title: Further ideas
kind: markdown
description: Options that the first round was unlikely to reach.
default_template: templates/default.md
validation:
  required_sections: [Assumptions, Ideas]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*W5\b'
      description: 'Start each idea with its id, from W1, and list at least 5.'
