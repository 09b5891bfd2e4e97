id: review
title: Review
kind: markdown
description: An independent judgment of the work against its brief.
default_template: templates/default.md
front_matter:
  type: object
  required: [status, summary, verdict]
  properties:
    status: { type: string, enum: [open, resolved] }
    summary: { type: string }
    verdict: { type: string, enum: [accepted, accepted_with_followups, changes_required] }
    ready: { type: boolean }
validation:
  required_sections: [Summary, Findings, Resolution]
