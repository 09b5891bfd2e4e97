id: roadmap_outcome
title: Roadmap outcome
kind: markdown
description: Which requirements the finished stories deliver.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, result]
  properties:
    summary: { type: string }
    result: { type: string, enum: [delivered, incomplete] }
validation:
  required_sections: [Requirements, Carried over, Lessons]
  covers:
    artifact: charter
    ids: 'R-?\d+'
    section: Requirements
    in: Requirements
    outcomes: [delivered, deferred, missing]
    needs_reason: [delivered, deferred, missing]
    needs_front_matter:
      missing: { result: [incomplete] }
