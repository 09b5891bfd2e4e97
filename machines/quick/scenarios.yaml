scenarios:
  - name: Only the commit waits for a person
    events:
      - { complete: implement, refused: step_not_ready }
      - { complete: brief }
      - { complete: implement }
      - { complete: commit_push }
      - { reject: commit_push }
      - { complete: commit_push, failing: test }
      - { complete: commit_push, failing: test }
      - { complete: commit_push, failing: test, expect: { commit_push: stopped } }
      - { retry: commit_push }
      - { complete: commit_push }
      - { approve: commit_push }
    task: done

  - name: Tests that keep failing stop the change
    events:
      - { complete: brief }
      - { complete: implement, failing: test }
      - { complete: implement, failing: test }
      - { complete: implement, failing: test }
    expect: { implement: stopped, commit_push: pending }
