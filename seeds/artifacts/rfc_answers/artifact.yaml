id: rfc_answers
title: Answers to the objections
kind: markdown
description: What was done about each objection to an RFC.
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
