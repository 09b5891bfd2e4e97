id: findings_recheck
title: Recheck
kind: markdown
description: A fresh look at the fixes that followed a review.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, verdict]
  properties:
    summary: { type: string }
    verdict: { type: string, enum: [accepted, changes_required] }
validation:
  required_sections: [Outcomes, New faults, Not examined]
  covers:
    - artifact: findings
      section: Findings
      ids: 'F\d+'
      in: Outcomes
      outcomes: [closed, open, deferred]
      needs_reason: [closed, open, deferred]
      needs_front_matter:
        open: { verdict: [changes_required] }
