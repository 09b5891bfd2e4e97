x-built: &built
  - { complete: phases }
  - { approve: phases }
  - { complete: create_stories }
  - { child: done }

x-short: &short
  - { complete: reconcile, fields: { outcome: { result: incomplete } } }

scenarios:
  - name: The roadmap ends when its stories deliver the requirements
    events:
      - { complete: charter }
      - *built
      - { complete: reconcile }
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

  - name: Stories are created after the approval, and reconciled after they are finished
    events:
      - { complete: charter }
      - { complete: phases }
      - { complete: create_stories, refused: step_not_ready }
      - { reject: phases }
      - { complete: phases }
      - { approve: phases }
      - { complete: create_stories }
      - { child: open }
      - { complete: reconcile, refused: composite_with_unready_children }

  - name: A missing requirement goes back for another story, but not for ever
    events: [{ complete: charter }, *built, *short, *built, *short, *built, *short]
    expect: { reconcile: stopped }
