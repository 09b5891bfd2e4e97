id: product_brief
title: Product brief
kind: markdown
description: The case for a product, in two pages at most. It is published to the docs.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary]
  properties:
    summary: { type: string }
validation:
  required_sections: [Problem, Users, Solution, Alternatives, Success, Scope, Risks]
