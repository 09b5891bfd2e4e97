id: plan
title: Plan
kind: markdown
description: The ordered changes that meet the brief, for a builder who saw none of the discussion.
default_template: templates/default.md
validation:
  required_sections: [Goal, Checklist, Smoke test]
