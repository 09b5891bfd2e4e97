x-fixed: &fixed { complete: fix_findings, bodies: { fixes: '- F1: fixed' } }
x-open: &open { complete: recheck, fields: { recheck: { verdict: changes_required } } }

scenarios:
  - name: A report ends the task even when it asks for changes
    events:
      - { complete: find_bugs }
      - { complete: confirm, fields: { findings: { verdict: changes_required } } }
      - { complete: present }
    expect: { probe_tests: skipped, fix_findings: skipped, recheck: skipped }
    task: done

  - name: A thorough review waits for all three reviewers
    inputs: { depth: thorough }
    events:
      - { complete: weigh_design }
      - { complete: find_bugs }
      - { complete: confirm, refused: step_not_ready }
      - { complete: probe_tests }
    expect: { confirm: ready }

  - name: With nothing to fix there is nothing to check again
    inputs: { mode: fix }
    events:
      - { complete: find_bugs }
      - { complete: confirm }
      - { complete: fix_findings, bodies: { fixes: No findings. } }
    expect: { recheck: skipped, present: ready }

  - name: A finding that is still open goes back to be fixed
    inputs: { mode: fix }
    events:
      - { complete: find_bugs }
      - { complete: confirm }
      - *fixed
      - *open
      - { complete: present, refused: step_not_ready }
      - *fixed
      - { complete: recheck, fields: { recheck: { verdict: accepted } } }
      - { complete: present }
    task: done

  - name: The third failed recheck stops the loop
    inputs: { mode: fix }
    events:
      - { complete: find_bugs }
      - { complete: confirm }
      - [*fixed, *open, *fixed, *open, *fixed, *open]
    expect: { recheck: stopped }

  - name: Fixes that keep failing the tests stop until a person renews them
    inputs: { mode: fix }
    events:
      - { complete: find_bugs }
      - { complete: confirm }
      - { complete: fix_findings, failing: test, signature: same }
      - { complete: fix_findings, failing: test, signature: same, expect: { fix_findings: stopped } }
      - { retry: fix_findings }
    expect: { fix_findings: ready }
