id: assessment
title: Assessment
kind: markdown
description: A recommendation, with the evidence for each criterion.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, recommendation, confidence]
  properties:
    summary: { type: string }
    recommendation: { type: string, enum: [go, go_with_conditions, no_go, undecided] }
    confidence: { type: string, enum: [high, medium, low] }
validation:
  required_sections: [Recommendation, Criteria, Alternatives, Follow-ups, Not examined]
  covers:
    - artifact: criteria
      section: Criteria
      ids: 'M\d+'
      in: Criteria
      outcomes: [met, unmet, unknown]
      needs_reason: [met, unmet, unknown]
      needs_front_matter:
        unmet: { recommendation: [no_go] }
        unknown: { recommendation: [undecided, go_with_conditions, no_go] }
    - artifact: criteria
      section: Criteria
      ids: 'S\d+'
      in: Criteria
      outcomes: [met, unmet, unknown]
      needs_reason: [met, unmet, unknown]
