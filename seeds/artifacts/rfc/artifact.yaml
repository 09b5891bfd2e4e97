id: rfc
title: RFC
kind: markdown
description: A technical proposal that others must agree to. It is published to the docs.
default_template: templates/default.md
front_matter:
  type: object
  required: [summary]
  properties:
    summary: { type: string }
validation:
  required_sections: [Motivation, Goals, Proposal, Alternatives, Drawbacks, Rollout, Open questions]
