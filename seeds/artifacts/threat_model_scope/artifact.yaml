id: threat_model_scope
title: Security scope
kind: markdown
description: What a security review covers, and what is worth protecting.
default_template: templates/default.md
validation:
  required_sections: [In scope, Assets, Deployment, Out of scope]
