id: critique_opportunity
title: Opportunity review
kind: markdown
description: Value that a draft leaves unclaimed.
default_template: templates/default.md
validation:
  required_sections: [Opportunities, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:O1\b|No opportunities\b)'
      description: 'Start each opportunity with its id, from O1, or write "No opportunities".'
