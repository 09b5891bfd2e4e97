x-refused: &refused
  - { complete: write_guide }
  - { judge: write_guide, verdict: fail }

scenarios:
  - name: The guide waits for both studies, and is published on request
    inputs: { keep: docs }
    events:
      - { complete: learn_practice }
      - { complete: write_guide, refused: step_not_ready }
      - { complete: map_code }
      - { complete: write_guide }
      - { complete: publish, refused: step_not_ready }
      - { judge: write_guide, verdict: pass }
      - { complete: publish }
      - { complete: present }
    task: done

  - name: A judge's doubt about a quick guide goes to a person
    inputs: { depth: quick }
    events:
      - { complete: write_guide }
      - { judge: write_guide, verdict: unsure }
      - { reject: write_guide }
      - { complete: write_guide }
      - { judge: write_guide, verdict: unsure }
      - { approve: write_guide }
    expect: { map_code: skipped, publish: skipped, present: ready }

  - name: A judge's third refusal of a quick guide stops the step
    inputs: { depth: quick }
    events:
      - *refused
      - *refused
      - *refused
    expect: { write_guide: stopped }
