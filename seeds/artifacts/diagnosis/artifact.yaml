id: diagnosis
title: Diagnosis
kind: markdown
description: What became of each hypothesis, and the proved cause of a fault.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, cause]
  properties:
    summary: { type: string }
    cause: { type: string, enum: [proved, unknown] }
validation:
  required_sections: [Experiments, Cause, Same mistake elsewhere, Remedy]
  covers:
    artifact: reproduction
    ids: 'H-?\d+'
    section: Hypotheses
    in: Experiments
    outcomes: [confirmed, ruled_out, untested]
    needs_reason: [confirmed, ruled_out, untested]
