id: findings_fixes
title: Fixes
kind: markdown
description: What was done about each finding of a review.
default_template: templates/default.md
validation:
  required_sections: [Outcomes]
  covers:
    - artifact: findings
      section: Findings
      ids: 'F\d+'
      in: Outcomes
      outcomes: [fixed, disputed, deferred]
      needs_reason: [fixed, disputed, deferred]
