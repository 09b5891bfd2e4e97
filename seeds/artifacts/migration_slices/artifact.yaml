id: migration_slices
title: Migration slices
kind: markdown
description: The child tasks of a migration, and the slice that takes each item.
default_template: templates/default.md
validation:
  required_sections: [Strategy, Children, Order, Coverage]
  covers:
    artifact: inventory
    ids: 'M-?\d+'
    section: Items
    in: Coverage
    outcomes: [sliced, at_cutover, left]
    needs_reason: [sliced, at_cutover, left]
