x-refused: &refused
  - { complete: measure }
  - { judge: measure, verdict: fail }

scenarios:
  - name: Nothing is measured before the criteria are agreed
    events:
      - { complete: set_criteria }
      - { complete: measure, refused: step_not_ready }
      - { reject: set_criteria }
      - { complete: set_criteria }
      - { approve: set_criteria }
      - { complete: measure, fields: { assessment: { recommendation: no_go } } }
      - { judge: measure, verdict: pass }
      - { complete: present }
    task: done

  - name: A judge's doubt about the assessment goes to a person
    events:
      - { complete: set_criteria }
      - { approve: set_criteria }
      - { complete: measure }
      - { judge: measure, verdict: unsure }
      - { reject: measure }
      - { complete: measure }
      - { judge: measure, verdict: unsure }
      - { approve: measure }
    expect: { present: ready }

  - name: A judge's third refusal of the assessment stops the step
    events:
      - { complete: set_criteria }
      - { approve: set_criteria }
      - *refused
      - *refused
      - *refused
    expect: { measure: stopped }
