x-refused: &refused
  - { complete: revise_rfc }
  - { judge: revise_rfc, verdict: fail }

scenarios:
  - name: An RFC is published only after its objections, a judge and a person
    events:
      - { complete: propose }
      - { complete: revise_rfc, refused: step_not_ready }
      - { complete: object }
      - { complete: revise_rfc }
      - { judge: revise_rfc, verdict: pass }
      - { complete: publish, refused: step_not_ready }
      - { reject: revise_rfc, expect: { revise_rfc: ready } }
      - { complete: revise_rfc }
      - { judge: revise_rfc, verdict: pass }
      - { approve: revise_rfc }
      - { complete: publish }
      - { complete: present }
    task: done

  - name: A judge's doubt about the answers goes to a person
    events:
      - { complete: propose }
      - { complete: object }
      - { complete: revise_rfc }
      - { judge: revise_rfc, verdict: unsure }
      - { reject: revise_rfc }
      - { complete: revise_rfc }
      - { judge: revise_rfc, verdict: unsure }
      - { approve: revise_rfc }
    expect: { revise_rfc: done }

  - name: A judge's third refusal of the answers stops the step
    events:
      - { complete: propose }
      - { complete: object }
      - *refused
      - *refused
      - *refused
    expect: { revise_rfc: stopped }
