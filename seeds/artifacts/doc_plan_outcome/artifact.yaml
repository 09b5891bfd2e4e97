id: doc_plan_outcome
title: Documentation outcome
kind: markdown
description: What became of each item of a documentation plan.
default_template: templates/default.md
validation:
  required_sections: [Outcomes, Examples, Not verified]
  covers:
    - artifact: doc_plan
      section: Items
      ids: 'D\d+'
      in: Outcomes
      outcomes: [written, dropped]
      needs_reason: [written, dropped]
