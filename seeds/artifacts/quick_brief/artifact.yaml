id: quick_brief
title: Quick brief
kind: markdown
description: A small change and how to tell that it is done, in a few lines.
default_template: templates/default.md
validation:
  required_sections: [Goal, Acceptance criteria]
  required_patterns:
    - pattern: '^[^A-Z\n]{0,12}AC-?\d'
      description: 'Start each criterion with its id: "- AC1: ...".'
