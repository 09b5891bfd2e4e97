id: doc_plan
title: Documentation plan
kind: markdown
description: What to write, for whom, and from which sources.
default_template: templates/default.md
validation:
  required_sections: [Reader, Form, Items, Stale text]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*D1\b'
      description: 'Start each item with its id, from D1.'
