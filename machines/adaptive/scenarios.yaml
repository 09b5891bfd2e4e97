x-small: &small
  - { complete: triage, fields: { brief: { plan: none, architecture: unchanged } } }

x-changes: &changes
  - { complete: build, fields: { evidence: { scope: full } } }
  - { complete: review_code, fields: { review: { verdict: changes_required } } }

scenarios:
  - name: Small and safe work goes straight to the build
    events:
      - *small
      - { complete: build, fields: { evidence: { scope: full } }, expect: { design: skipped, exclusions: skipped } }
      - { complete: review_code }
      - { complete: hand_over }
      - { complete: archive }
      - { complete: commit_push }
      - { reject: commit_push }
      - { complete: commit_push, failing: test }
      - { complete: commit_push, failing: test }
      - { complete: commit_push, failing: test, expect: { commit_push: stopped } }
      - { retry: commit_push }
      - { complete: commit_push }
      - { approve: commit_push }
    task: done

  - name: An inline plan waits for nobody
    events:
      - { complete: triage, fields: { brief: { plan: inline, architecture: unchanged } } }
      - { complete: build, refused: step_not_ready }
      - { complete: inline_plan }
    expect: { approved_plan: skipped, build: ready }

  - name: A decision on the architecture comes before a plan that a person approves
    events:
      - { complete: triage, fields: { brief: { plan: approved, architecture: decision_needed } } }
      - { complete: design }
      - { complete: approved_plan }
      - { complete: build, refused: step_not_ready }
      - { reject: approved_plan }
      - { complete: approved_plan }
      - { approve: approved_plan }
    expect: { inline_plan: skipped, build: ready }

  - name: Only a person lets a criterion go
    events:
      - *small
      - { complete: build, fields: { evidence: { scope: reduced } } }
      - { complete: exclusions }
      - { reject: exclusions, expect: { build: ready } }
      - { complete: build, fields: { evidence: { scope: reduced } } }
      - { complete: exclusions }
      - { approve: exclusions }
    expect: { review_code: ready }

  - name: The same failure twice stops the build
    events:
      - *small
      - { complete: build, failing: test, signature: same }
      - { complete: build, failing: test, signature: same }
    expect: { build: stopped }

  - name: The third review that asks for changes stops the task
    events: [*small, *changes, *changes, *changes]
    expect: { review_code: stopped }
