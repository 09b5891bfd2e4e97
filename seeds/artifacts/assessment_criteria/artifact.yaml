id: assessment_criteria
title: Assessment criteria
kind: markdown
description: The bar that a subject must clear, set before the evidence is in.
default_template: templates/default.md
validation:
  required_sections: [Decision, Criteria]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*M1\b'
      description: 'Start each must with its id, from M1.'
