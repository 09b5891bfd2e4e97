id: research_notes
title: Research notes
kind: markdown
description: What the primary sources say.
default_template: templates/default.md
validation:
  required_sections: [Evidence, Not examined]
