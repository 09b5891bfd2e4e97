id: product_brief_notes
title: Discovery notes
kind: markdown
description: The detail behind a product brief, kept for whoever writes the requirements.
default_template: templates/default.md
validation:
  required_sections: [Evidence, Requirements and constraints, Rejected ideas, Assumptions]
