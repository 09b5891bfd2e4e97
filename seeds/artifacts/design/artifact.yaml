id: design
title: Design
kind: markdown
description: A decision that will outlive the task, with its reasons.
default_template: templates/default.md
front_matter:
  type: object
  required: [status, summary]
  properties:
    status: { type: string, enum: [draft, approved, shipped] }
    summary: { type: string }
validation:
  required_sections: [Context, Decision, Alternatives, Risks, API]
