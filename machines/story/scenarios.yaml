x-planned: &planned
  - { complete: plan }
  - { approve: plan }

x-applied: &applied
  - { complete: apply }
  - { judge: apply }

x-strayed: &strayed
  - { complete: apply }
  - { judge: apply, verdict: fail }

scenarios:
  - name: A story that meets its criteria is unified and committed
    events:
      - *planned
      - *applied
      - { skip: unify, refused: step_not_optional }
      - { complete: archive, refused: step_not_ready }
      - { complete: unify, fields: { summary: { result: pass } }, expect: { shortfall: skipped } }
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

  - name: Nothing is applied before a person approves the plan
    events:
      - { complete: plan }
      - { complete: apply, refused: step_not_ready }
      - { reject: plan }
    expect: { plan: ready }

  - name: Only a person closes a story that falls short
    events:
      - *planned
      - *applied
      - { complete: unify, fields: { summary: { result: fail } } }
      - { complete: shortfall }
      - { reject: shortfall, expect: { apply: ready, unify: pending } }
      - *applied
      - { complete: unify, fields: { summary: { result: partial } } }
      - { complete: shortfall }
      - { approve: shortfall }
    expect: { archive: ready }

  - name: Tests that keep failing stop the work
    events:
      - *planned
      - { complete: apply, failing: test }
      - { complete: apply, failing: test }
      - { complete: apply, failing: test }
    expect: { apply: stopped }

  - name: A judge sends back work that crosses the boundaries
    events: [*planned, *strayed, *strayed, *strayed]
    expect: { apply: stopped }

  - name: A person settles a judge's doubt
    events:
      - *planned
      - { complete: apply }
      - { judge: apply, verdict: unsure }
      - { reject: apply }
      - { complete: apply }
      - { judge: apply, verdict: unsure }
      - { approve: apply }
    expect: { unify: ready }
