id: research_check
title: Source check
kind: markdown
description: Whether each source exists and says what it is cited for.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, verdict]
  properties:
    summary: { type: string }
    verdict: { type: string, enum: [accepted, changes_required] }
validation:
  required_sections: [Sources, Corrections, Not examined]
  covers:
    - artifact: research
      section: Sources
      ids: 'S\d+'
      in: Sources
      outcomes: [verified, unsupported, unreachable]
      needs_reason: [verified, unsupported, unreachable]
      needs_front_matter:
        unsupported: { verdict: [changes_required] }
