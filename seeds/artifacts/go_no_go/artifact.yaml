id: go_no_go
title: Go or no-go
kind: markdown
description: Whether a migration is ready for its cutover.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, decision]
  properties:
    summary: { type: string }
    decision: { type: string, enum: [go, no_go] }
validation:
  required_sections: [Items, Invariants, Rollback rehearsal, Blockers]
  covers:
    artifact: inventory
    ids: 'M-?\d+'
    section: Items
    in: Items
    outcomes: [migrated, at_cutover, left, remaining]
    needs_reason: [migrated, at_cutover, left, remaining]
    needs_front_matter:
      remaining: { decision: [no_go] }
