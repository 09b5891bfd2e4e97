id: story_summary
title: Story summary
kind: markdown
description: What a story delivered, held against its plan.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary, result]
  properties:
    summary: { type: string }
    result: { type: string, enum: [pass, partial, fail] }
validation:
  required_sections: [Criteria, Plan and reality, Deferred, Lessons]
  covers:
    artifact: plan
    ids: 'AC-?\d+'
    section: Acceptance criteria
    in: Criteria
    outcomes: [pass, fail, partial]
    needs_reason: [pass, fail, partial]
    needs_front_matter:
      partial: { result: [partial, fail] }
      fail: { result: [fail] }
