id: brief
title: Brief
kind: markdown
description: What is wrong or missing, and how to tell that the work is done.
default_template: templates/default.md
front_matter:
  type: object
  required: [status, summary]
  properties:
    status: { type: string, enum: [draft, approved] }
    summary: { type: string }
validation:
  required_sections: [Problem, Goal, Scenarios, Edge cases, Acceptance criteria]
  required_patterns:
    - pattern: '(?i)^###[ \t]+Requirement\b'
      description: 'Write at least one "### Requirement: <name>".'
  require_scenarios: true
  require_when_then: true
