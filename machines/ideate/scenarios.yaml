scenarios:
  - name: A light round goes straight to a choice, which is the person's
    events:
      - { complete: diverge, expect: { widen: skipped } }
      - { complete: converge }
      - { reject: converge, expect: { converge: ready } }
      - { complete: converge }
      - { approve: converge }
      - { complete: present }
    task: done

  - name: A deep round judges nothing before the further ideas are in
    inputs: { depth: deep }
    events:
      - { complete: diverge }
      - { complete: converge, refused: step_not_ready }
      - { complete: widen }
    expect: { converge: ready }
