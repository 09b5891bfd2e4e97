id: ideas_choice
title: Choice of ideas
kind: markdown
description: Which ideas to pursue, and what became of the others.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary]
  properties:
    summary: { type: string }
validation:
  required_sections: [Ranking, Outcomes, Shortlist, Next action]
  covers:
    - artifact: ideas
      section: Ideas
      ids: 'I\d+'
      in: Outcomes
      outcomes: [pursued, merged, parked, dropped]
      needs_reason: [pursued, merged, parked, dropped]
    - artifact: further_ideas
      section: Ideas
      ids: 'W\d+'
      in: Outcomes
      outcomes: [pursued, merged, parked, dropped]
      needs_reason: [pursued, merged, parked, dropped]
