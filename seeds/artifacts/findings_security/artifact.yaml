id: findings_security
title: Security findings
kind: markdown
description: The confirmed findings of a security review, and what became of each candidate.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, highest_severity]
  properties:
    summary: { type: string }
    highest_severity: { type: string, enum: [critical, high, medium, low, none] }
validation:
  required_sections: [Findings, Triage, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:F1\b|No findings\b)'
      description: 'Start each finding with its id, from F1, or write "No findings".'
    - pattern: '\S:\d+|^[-+*#|\d. ]*No findings\b'
      description: 'Place each finding, as in src/app.js:12.'
  covers:
    - artifact: threats
      section: Findings
      ids: 'T\d+'
      in: Triage
      outcomes: [critical, high, medium, low, duplicate, dismissed, unverified]
      needs_reason: [critical, high, medium, low, duplicate, dismissed, unverified]
      needs_front_matter:
        critical: { highest_severity: [critical] }
        high: { highest_severity: [high, critical] }
        medium: { highest_severity: [medium, high, critical] }
        low: { highest_severity: [low, medium, high, critical] }
    - artifact: code
      section: Findings
      ids: 'C\d+'
      in: Triage
      outcomes: [critical, high, medium, low, duplicate, dismissed, unverified]
      needs_reason: [critical, high, medium, low, duplicate, dismissed, unverified]
      needs_front_matter:
        critical: { highest_severity: [critical] }
        high: { highest_severity: [high, critical] }
        medium: { highest_severity: [medium, high, critical] }
        low: { highest_severity: [low, medium, high, critical] }
    - artifact: dependencies
      section: Findings
      ids: 'D\d+'
      in: Triage
      outcomes: [critical, high, medium, low, duplicate, dismissed, unverified]
      needs_reason: [critical, high, medium, low, duplicate, dismissed, unverified]
      needs_front_matter:
        critical: { highest_severity: [critical] }
        high: { highest_severity: [high, critical] }
        medium: { highest_severity: [medium, high, critical] }
        low: { highest_severity: [low, medium, high, critical] }
    - artifact: surface
      section: Findings
      ids: 'A\d+'
      in: Triage
      outcomes: [critical, high, medium, low, duplicate, dismissed, unverified]
      needs_reason: [critical, high, medium, low, duplicate, dismissed, unverified]
      needs_front_matter:
        critical: { highest_severity: [critical] }
        high: { highest_severity: [high, critical] }
        medium: { highest_severity: [medium, high, critical] }
        low: { highest_severity: [low, medium, high, critical] }
