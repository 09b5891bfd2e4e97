x-sliced: &sliced
  - { complete: slice }
  - { complete: rollback }
  - { approve: rollback }
  - { complete: create_slices }
  - { child: done }

x-no-go: &no_go
  - { complete: go_no_go, fields: { readiness: { decision: no_go } } }

x-go: &go
  - { complete: go_no_go }
  - { approve: go_no_go }

scenarios:
  - name: The cutover follows the slices and a person's go
    events:
      - { complete: inventory }
      - *sliced
      - { complete: go_no_go }
      - { complete: cutover, refused: step_not_ready }
      - { approve: go_no_go }
      - { complete: cutover }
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

  - name: No slice is created before the way back is approved
    events:
      - { complete: inventory }
      - { complete: slice }
      - { complete: rollback }
      - { complete: create_slices, refused: step_not_ready }
      - { reject: rollback }
    expect: { slice: ready }

  - name: A person can say no-go
    events: [{ complete: inventory }, *sliced, { complete: go_no_go }, { reject: go_no_go }]
    expect: { slice: ready, cutover: pending }

  - name: A no-go goes back for more slices, but not for ever
    events: [{ complete: inventory }, *sliced, *no_go, *sliced, *no_go, *sliced, *no_go]
    expect: { go_no_go: stopped }

  - name: A cutover that breaks the tests stops
    events:
      - { complete: inventory }
      - *sliced
      - *go
      - { complete: cutover, failing: test }
      - { complete: cutover, failing: test }
      - { complete: cutover, failing: test }
    expect: { cutover: stopped }
