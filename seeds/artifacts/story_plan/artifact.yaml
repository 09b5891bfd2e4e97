id: story_plan
title: Story plan
kind: markdown
description: One story as criteria, boundaries and items that can each be applied alone.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary]
  properties:
    summary: { type: string }
validation:
  required_sections: [Goal, Acceptance criteria, Boundaries, Items]
  required_patterns:
    - pattern: '^[^A-Z\n]{0,12}AC-?\d'
      description: 'Start each criterion with its id: "- AC1: ...".'
    - pattern: '^[^A-Z\n]{0,12}P-?\d'
      description: 'Start each item with its id: "- P1: ...".'
