id: story_log
title: Story log
kind: markdown
description: What became of each item of a story's plan.
default_template: templates/default.md
validation:
  required_sections: [Items, Deviations]
  covers:
    artifact: plan
    ids: 'P-?\d+'
    section: Items
    in: Items
    outcomes: [manual, agent_applied, skipped, stopped]
    needs_reason: [manual, agent_applied, skipped, stopped]
