id: evidence
title: Evidence
kind: markdown
description: How each acceptance criterion ended, with the proof or the reason.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, scope]
  properties:
    summary: { type: string }
    scope: { type: string, enum: [full, reduced] }
validation:
  required_sections: [Commands, Outcomes]
  covers:
    artifact: brief
    ids: 'AC-?\d+'
    section: Acceptance criteria
    in: Outcomes
    outcomes: [passed, excluded]
    needs_reason: [passed, excluded]
    needs_front_matter:
      excluded: { scope: [reduced] }
