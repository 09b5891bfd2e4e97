id: research
title: Research
kind: markdown
description: An answer, with its sources and how far to trust it.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, confidence]
  properties:
    summary: { type: string }
    confidence: { type: string, enum: [high, medium, low] }
validation:
  required_sections: [Answer, Questions, Disagreements, Sources, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*S1\b'
      description: 'Start each source with its id, from S1.'
  covers:
    - artifact: questions
      section: Questions
      ids: 'Q\d+'
      in: Questions
      outcomes: [answered, open]
      needs_reason: [answered, open]
    - artifact: counter
      section: Challenges
      ids: 'X\d+'
      in: Disagreements
      outcomes: [upheld, refuted, open]
      needs_reason: [upheld, refuted, open]
    - artifact: perspectives
      section: Contradictions
      ids: 'P\d+'
      in: Disagreements
      outcomes: [upheld, refuted, open]
      needs_reason: [upheld, refuted, open]
