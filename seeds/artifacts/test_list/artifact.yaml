id: test_list
title: Test list
kind: markdown
description: The cases that will drive a change, in the order to write them.
default_template: templates/default.md
validation:
  required_sections: [Interface, Cases]
  required_patterns:
    - pattern: '^[^A-Z\n]{0,12}T-?\d'
      description: 'Start each case with its id: "- T1: ...".'
