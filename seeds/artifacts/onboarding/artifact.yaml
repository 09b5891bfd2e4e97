id: onboarding
title: Onboarding guide
kind: markdown
description: What a newcomer needs for a first change.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary]
  properties:
    summary: { type: string }
validation:
  required_sections: [Purpose, Commands, Structure, Making a change, Gaps, Not examined]
  required_patterns:
    - pattern: '\S:\d+'
      description: 'Cite the code, as in src/app.js:12.'
  covers:
    - artifact: map
      section: Gaps
      ids: 'M\d+'
      in: Gaps
      outcomes: [answered, open]
      needs_reason: [answered, open]
    - artifact: practice
      section: Gaps
      ids: 'P\d+'
      in: Gaps
      outcomes: [answered, open]
      needs_reason: [answered, open]
