id: research_plan
title: Research plan
kind: markdown
description: The questions whose answers settle a matter.
default_template: templates/default.md
validation:
  required_sections: [Purpose, Questions]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*Q1\b'
      description: 'Start each question with its id, from Q1.'
