id: security
kind: task
title: Security review
description: A defensive review of your own code through four lenses, joined into one confirmed report.
use_when: This project needs a threat model, or an audit of its code, dependencies or attack surface. It changes nothing.
execution_mode: autonomous_after_brief

inputs:
  lens:
    description: One lens, or all four in parallel.
    enum: [all, threats, code, dependencies, surface]
    default: all

artifacts:
  scope: { type: threat_model_scope }
  threats: { type: threat_model }
  code: { type: findings_code }
  dependencies: { type: findings_dependencies }
  surface: { type: findings_surface }
  findings: { type: findings_security }

steps:
  - id: set_scope
    title: Agree on what to protect
    session_type: discussion
    context_file: set_scope.context.md
    creates: [scope]
    writes: none
    gates:
      - approve: Is this the system to review, and is this how it is deployed?

  - id: model_threats
    title: Model the threats
    session_type: execution
    tier: advanced
    requires: [set_scope]
    when: { input: lens, in: [all, threats] }
    context_file: model_threats.context.md
    creates: [threats]
    writes: none

  - id: audit_code
    title: Audit the code
    session_type: execution
    tier: advanced
    requires: [set_scope]
    when: { input: lens, in: [all, code] }
    context_file: audit_code.context.md
    creates: [code]
    writes: none

  - id: audit_dependencies
    title: Audit the dependencies
    session_type: execution
    requires: [set_scope]
    when: { input: lens, in: [all, dependencies] }
    context_file: audit_dependencies.context.md
    creates: [dependencies]
    writes: none

  - id: map_surface
    title: Map the attack surface
    session_type: execution
    requires: [set_scope]
    when: { input: lens, in: [all, surface] }
    context_file: map_surface.context.md
    creates: [surface]
    writes: none

  - id: rate_risks
    title: Confirm and rate the findings
    session_type: execution
    tier: advanced
    requires: [model_threats, audit_code, audit_dependencies, map_surface]
    context_file: rate_risks.context.md
    creates: [findings]
    writes: none
    gates:
      - judge: >-
          Each finding is borne out by the code that it cites, has a severity that fits the agreed deployment, and has a
          fix. Each dismissal names a control that exists. What a lens did not examine is carried into the report. No
          document holds the value of a secret. Judge by reading; contact no running system.

  - id: present
    title: Present the risks
    session_type: discussion
    requires: [rate_risks]
    context_file: present.context.md
    writes: none
    action: archive
