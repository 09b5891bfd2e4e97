id: final_handoff
title: Final handoff
kind: markdown
description: What a finished change does, how to try it, and what is still uncertain.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary]
  properties:
    summary: { type: string }
validation:
  required_sections: [Changes, Verification, Manual test, Remaining risks, Lessons]
