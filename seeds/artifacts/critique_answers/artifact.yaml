id: critique_answers
title: Answers to the reviews
kind: markdown
description: What was done about each point that a reviewer raised.
default_template: templates/default.md
validation:
  required_sections: [Answers]
  covers:
    - artifact: critique
      section: Objections
      ids: 'C\d+'
      in: Answers
      outcomes: [accepted, rejected, deferred]
      needs_reason: [accepted, rejected, deferred]
    - artifact: opportunities
      section: Opportunities
      ids: 'O\d+'
      in: Answers
      outcomes: [accepted, rejected, deferred]
      needs_reason: [accepted, rejected, deferred]
