id: ideas
title: Ideas
kind: markdown
description: Options for a problem, not yet judged.
default_template: templates/default.md
validation:
  required_sections: [Problem, Criteria, Ideas]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*I3\b'
      description: 'Start each idea with its id, from I1, and list at least 3.'
