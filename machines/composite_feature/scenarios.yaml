x-split: &split
  - { complete: brief }
  - { approve: brief }
  - { complete: design }
  - { complete: decompose }

scenarios:
  - name: The review waits for a child that is done
    events:
      - *split
      - { complete: review, refused: composite_with_unready_children }
      - { child: abandoned, expect: { review: pending } }
      - { child: done, expect: { review: ready } }
      - { complete: review }
      - { complete: archive }
      - { complete: commit_push }
      - { reject: commit_push }
      - { complete: commit_push }
      - { approve: commit_push }
    task: done

  - name: A review that asks for changes goes back for another child
    events:
      - *split
      - { child: done }
      - { complete: review, fields: { review: { verdict: changes_required } }, expect: { decompose: ready } }
      - { child: open }
      - { complete: decompose }
    expect: { review: pending }

  - name: A rejected brief is written again, and the design can be skipped
    events:
      - { complete: brief }
      - { reject: brief }
      - { complete: brief }
      - { approve: brief }
      - { skip: design }
    expect: { decompose: ready }
