id: test_tally
title: Test tally
kind: markdown
description: Which cases of a test list have a passing test, and whether another cycle follows.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, next]
  properties:
    summary: { type: string }
    next: { type: string, enum: [finish, cycle] }
validation:
  required_sections: [Cases, Lessons]
  covers:
    artifact: test_list
    ids: 'T-?\d+'
    section: Cases
    in: Cases
    outcomes: [green, remaining, dropped]
    needs_reason: [green, dropped]
    needs_front_matter:
      remaining: { next: [cycle] }
