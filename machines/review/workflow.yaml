id: review
kind: task
title: Code review
description: Findings that a second reader has confirmed and, if asked, fixes that a third has checked.
use_when: Existing code, a branch or a diff needs reviewing. It changes nothing unless mode is fix.
execution_mode: autonomous

inputs:
  target:
    description: Paths, a branch or a range of commits. Auto is what the title names, or else the work in progress.
    default: auto
  depth:
    description: Thorough adds a reviewer of the tests and one of the design.
    enum: [standard, thorough]
    default: standard
  mode:
    description: Fix goes on to mend the findings, in at most three rounds.
    enum: [report, fix]
    default: report

artifacts:
  correctness: { type: findings_correctness }
  tests: { type: findings_tests }
  structure: { type: findings_design }
  findings: { type: findings }
  fixes: { type: findings_fixes }
  recheck: { type: findings_recheck }

steps:
  - id: find_bugs
    title: Look for wrong behaviour
    session_type: execution
    tier: advanced
    context_file: find_bugs.context.md
    creates: [correctness]
    writes: none

  - id: probe_tests
    title: Look for what the tests miss
    session_type: execution
    when: { input: depth, in: [thorough] }
    context_file: probe_tests.context.md
    creates: [tests]
    writes: none

  - id: weigh_design
    title: Look at callers and structure
    session_type: execution
    tier: advanced
    when: { input: depth, in: [thorough] }
    context_file: weigh_design.context.md
    creates: [structure]
    writes: none

  - id: confirm
    title: Confirm the findings
    session_type: execution
    tier: advanced
    requires: [find_bugs, probe_tests, weigh_design]
    context_file: confirm.context.md
    creates: [findings]
    writes: none

  - id: fix_findings
    title: Fix the findings
    session_type: execution
    tier: advanced
    requires: [confirm]
    when: { input: mode, in: [fix] }
    context_file: fix_findings.context.md
    creates: [fixes]
    gates:
      - check: test

  - id: recheck
    title: Check the fixes
    session_type: execution
    tier: advanced
    requires: [fix_findings]
    # False if the fixing was skipped, or had no finding to answer. So the template of the fixes shows no id.
    when: { artifact: fixes, matches: '\bF\d' }
    context_file: recheck.context.md
    creates: [recheck]
    writes: none
    gates:
      - { artifact: recheck, field: verdict, in: [accepted] }
    on_fail: { goto: fix_findings, max_attempts: 3 }

  - id: present
    title: Present the review
    session_type: discussion
    requires: [recheck]
    context_file: present.context.md
    writes: none
    action: archive
