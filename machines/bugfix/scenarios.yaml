x-diagnosed: &diagnosed
  - { complete: reproduce }
  - { complete: isolate }

x-unknown: &unknown
  - { complete: reproduce }
  - { complete: isolate, fields: { diagnosis: { cause: unknown } } }

x-refused: &refused
  - { complete: fix }
  - { complete: protect }
  - { judge: protect, verdict: fail }

x-broken: &broken
  - { complete: fix }
  - { complete: protect, failing: test }

scenarios:
  - name: A proved cause is fixed, judged and committed
    events:
      - *diagnosed
      - { complete: fix }
      - { complete: protect }
      - { judge: protect }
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

  - name: Nothing is fixed before a test fails
    events:
      - { complete: reproduce, failing: test }
      - { complete: reproduce, failing: test }
      - { complete: reproduce, failing: test }
      - { complete: fix, refused: step_not_ready }
    expect: { reproduce: stopped }

  - name: An unknown cause goes back for new hypotheses, but not for ever
    events: [*unknown, *unknown, *unknown]
    expect: { isolate: stopped, fix: pending }

  - name: A fix that leaves the test failing stops
    events:
      - *diagnosed
      - { complete: fix, failing: test }
      - { complete: fix, failing: test }
      - { complete: fix, failing: test }
    expect: { fix: stopped }

  - name: A neighbouring test that fails goes back to the fix
    events: [*diagnosed, *broken, *broken, *broken]
    expect: { protect: stopped }

  - name: A judge sends back a fix that hides the symptom
    events: [*diagnosed, *refused, *refused, *refused]
    expect: { protect: stopped }

  - name: A person settles a judge's doubt
    events:
      - *diagnosed
      - { complete: fix }
      - { complete: protect }
      - { judge: protect, verdict: unsure }
      - { reject: protect, expect: { fix: ready } }
      - { complete: fix }
      - { complete: protect }
      - { judge: protect, verdict: unsure }
      - { approve: protect }
    expect: { archive: ready }
