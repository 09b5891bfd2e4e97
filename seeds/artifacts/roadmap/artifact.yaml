id: roadmap
title: Roadmap
kind: markdown
description: Phases of stories, and the story that delivers each requirement.
default_template: templates/default.md
validation:
  required_sections: [Phases, Children, Order, Coverage]
  covers:
    artifact: charter
    ids: 'R-?\d+'
    section: Requirements
    in: Coverage
    outcomes: [planned, deferred]
    needs_reason: [planned, deferred]
