id: migration_inventory
title: Migration inventory
kind: markdown
description: Everything that depends on what is being replaced.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary]
  properties:
    summary: { type: string }
validation:
  required_sections: [From and to, Items, Searches, Invariants]
  required_patterns:
    - pattern: '^[^A-Z\n]{0,12}M-?\d'
      description: 'Start each item with its id: "- M1: ...".'
