scenarios:
  - name: The brief is revised after both reviews, and published once approved
    events:
      - { complete: discover }
      - { complete: seek_opportunity }
      - { complete: revise_brief, refused: step_not_ready }
      - { complete: doubt }
      - { complete: revise_brief }
      - { approve: revise_brief }
      - { complete: publish }
      - { complete: present }
    task: done

  - name: Autonomous mode does not pass the approval, and a refusal keeps the reviews
    inputs: { mode: autonomous }
    events:
      - { complete: discover }
      - { complete: doubt }
      - { complete: seek_opportunity }
      - { complete: revise_brief }
      - { complete: publish, refused: step_not_ready }
      - { reject: revise_brief }
    expect: { doubt: done, revise_brief: ready }
