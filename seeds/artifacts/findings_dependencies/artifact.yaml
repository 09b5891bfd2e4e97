id: findings_dependencies
title: Dependency findings
kind: markdown
description: Known advisories and supply risks in what the project installs, not yet confirmed.
default_template: templates/default.md
validation:
  required_sections: [Audit, Findings, Examined, Not examined]
  required_patterns:
    - pattern: '^[-+*#|\d. ]*(?:D1\b|No findings\b)'
      description: 'Start each finding with its id, from D1, or write "No findings".'
