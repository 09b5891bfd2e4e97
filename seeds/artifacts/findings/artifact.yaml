id: findings
title: Review findings
kind: markdown
description: The confirmed findings of a review, and what became of each candidate.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, verdict]
  properties:
    summary: { type: string }
    verdict: { type: string, enum: [accepted, accepted_with_followups, changes_required] }
validation:
  required_sections: [Findings, Triage, Examined, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:F1\b|No findings\b)'
      description: 'Start each finding with its id, from F1, or write "No findings".'
    - pattern: '\S:\d+|^[-+*#|\d. ]*No findings\b'
      description: 'Place each finding, as in src/app.js:12.'
  covers:
    - artifact: correctness
      section: Findings
      ids: 'C\d+'
      in: Triage
      outcomes: [blocker, major, minor, duplicate, dismissed, unverified]
      needs_reason: [blocker, major, minor, duplicate, dismissed, unverified]
      needs_front_matter:
        blocker: { verdict: [changes_required] }
        major: { verdict: [changes_required] }
        minor: { verdict: [accepted_with_followups, changes_required] }
    - artifact: tests
      section: Findings
      ids: 'T\d+'
      in: Triage
      outcomes: [blocker, major, minor, duplicate, dismissed, unverified]
      needs_reason: [blocker, major, minor, duplicate, dismissed, unverified]
      needs_front_matter:
        blocker: { verdict: [changes_required] }
        major: { verdict: [changes_required] }
        minor: { verdict: [accepted_with_followups, changes_required] }
    - artifact: structure
      section: Findings
      ids: 'D\d+'
      in: Triage
      outcomes: [blocker, major, minor, duplicate, dismissed, unverified]
      needs_reason: [blocker, major, minor, duplicate, dismissed, unverified]
      needs_front_matter:
        blocker: { verdict: [changes_required] }
        major: { verdict: [changes_required] }
        minor: { verdict: [accepted_with_followups, changes_required] }
