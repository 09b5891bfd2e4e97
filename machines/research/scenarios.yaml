x-refused: &refused
  - { complete: answer }
  - { complete: check_sources, fields: { source_check: { verdict: changes_required } } }

scenarios:
  - name: Quick research is one pass
    inputs: { depth: quick }
    events:
      - { complete: answer }
      - { complete: present }
    expect: { pose_questions: skipped, check_sources: skipped }
    task: done

  - name: A source that does not bear out its claim sends the answer back
    events:
      - { complete: pose_questions, expect: { gather: skipped, seek_counter: skipped } }
      - *refused
      - { complete: answer }
      - { complete: check_sources, fields: { source_check: { verdict: accepted } } }
    expect: { present: ready }

  - name: The third failed check of the sources stops
    events:
      - { complete: pose_questions }
      - *refused
      - *refused
      - *refused
    expect: { check_sources: stopped }

  - name: Extensive research waits for the counter-evidence
    inputs: { depth: extensive }
    events:
      - { complete: pose_questions }
      - { complete: gather }
      - { complete: answer, refused: step_not_ready }
      - { complete: seek_counter }
    expect: { compare_views: skipped, answer: ready }

  - name: Deep research also waits for the five perspectives
    inputs: { depth: deep }
    events:
      - { complete: pose_questions }
      - { complete: seek_counter }
      - { complete: gather }
      - { complete: answer, refused: step_not_ready }
      - { complete: compare_views }
    expect: { answer: ready }
