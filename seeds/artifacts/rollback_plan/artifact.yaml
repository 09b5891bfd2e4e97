id: rollback_plan
title: Rollback plan
kind: markdown
description: When and how to undo a migration.
default_template: templates/default.md
validation:
  required_sections: [Triggers, Steps, Data, Point of no return, Rehearsal]
