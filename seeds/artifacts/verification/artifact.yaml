id: verification
title: Verification
kind: markdown
description: What was run to check the work, and what it showed.
default_template: templates/default.md
front_matter:
  type: object
  required: [status, summary]
  properties:
    status: { type: string, enum: [passed, failed, partial] }
    summary: { type: string }
    partial_reason: { type: string }
validation:
  required_sections: [Summary, Commands, Outcomes]
  completion_front_matter: { status: [passed, partial] }
