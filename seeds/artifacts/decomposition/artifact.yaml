id: decomposition
title: Decomposition
kind: markdown
description: The child tasks of a composite task, and which of them wait for which.
default_template: templates/default.md
validation:
  required_sections: [Goal, Children, Order]
