x-planned: &planned
  - { complete: brief }
  - { approve: brief }
  - { complete: design }
  - { complete: plan }

x-reviewed: &reviewed
  - { complete: implement }
  - { complete: review_code }
  - { complete: merge_docs }
  - { complete: archive }

scenarios:
  - name: An untroubled task ends with an approved commit
    events:
      - *planned
      - *reviewed
      - { complete: commit_push, expect: { commit_push: awaiting_approval } }
      - { approve: commit_push }
    task: done

  - name: Nothing starts before a person approves the brief
    events:
      - { complete: brief }
      - { complete: plan, refused: step_not_ready }
      - { reject: brief, expect: { brief: ready } }
      - { complete: brief }
      - { approve: brief }
      - { skip: design }
      - { skip: plan, refused: step_not_optional }
    expect: { design: skipped, plan: ready }

  - name: A review that asks for changes goes back to implement
    events:
      - *planned
      - { complete: implement }
      - { complete: review_code, fields: { review: { verdict: changes_required } } }
    expect: { implement: ready, review_code: pending }

  - name: Failing the same way after an edit stops the step until a person renews it
    events:
      - *planned
      - { complete: implement, failing: test, signature: same }
      - { complete: implement, failing: test, signature: same, expect: { implement: stopped } }
      - { complete: implement, refused: step_stopped }
      - { retry: implement }
    expect: { implement: ready }

  - name: The commit waits for the tests and for a person
    events:
      - *planned
      - *reviewed
      - { complete: commit_push }
      - { reject: commit_push }
      - { complete: commit_push, failing: test }
      - { complete: commit_push, failing: test }
      - { complete: commit_push, failing: test }
    expect: { commit_push: stopped }
