x-cycle: &cycle
  - { complete: red }
  - { complete: green }
  - { complete: refactor }

x-more: &more
  - { complete: red }
  - { complete: green }
  - { complete: refactor }
  - { complete: tally, fields: { tally: { next: cycle } } }

x-faulted: &faulted
  - { complete: red }
  - { complete: green }
  - { complete: refactor }
  - { complete: tally }
  - { judge: tally, verdict: fail }

scenarios:
  - name: Cycles follow each other until no case remains
    events:
      - { complete: list_cases }
      - { complete: green, refused: step_not_ready }
      - *more
      - *cycle
      - { complete: tally }
      - { judge: tally }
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

  - name: A suite that already fails stops the task before its first test
    events:
      - { complete: list_cases, failing: test }
      - { complete: list_cases, failing: test }
      - { complete: list_cases, failing: test }
    expect: { list_cases: stopped }

  - name: A test that passes at once is not red
    events:
      - { complete: list_cases }
      - { complete: red, failing: test }
      - { complete: red, failing: test }
      - { complete: red, failing: test }
    expect: { red: stopped }

  - name: Code that never passes stops
    events:
      - { complete: list_cases }
      - { complete: red }
      - { complete: green, failing: test }
      - { complete: green, failing: test }
      - { complete: green, failing: test }
    expect: { green: stopped }

  - name: A refactoring may not break a test
    events:
      - { complete: list_cases }
      - { complete: red }
      - { complete: green }
      - { complete: refactor, failing: test }
      - { complete: refactor, failing: test }
      - { complete: refactor, failing: test }
    expect: { refactor: stopped }

  - name: The tenth cycle that leaves a case stops the task
    events: [{ complete: list_cases }, *more, *more, *more, *more, *more, *more, *more, *more, *more, *more]
    expect: { tally: stopped }

  - name: A judge's finding starts a cycle, and counts as one
    events: [{ complete: list_cases }, *faulted, *more, *more, *more, *more, *more, *more, *more, *more, *faulted]
    expect: { tally: stopped }

  - name: A person settles a judge's doubt
    events:
      - { complete: list_cases }
      - *cycle
      - { complete: tally }
      - { judge: tally, verdict: unsure }
      - { reject: tally, expect: { red: ready } }
      - *cycle
      - { complete: tally }
      - { judge: tally, verdict: unsure }
      - { approve: tally }
    expect: { archive: ready }
