x-refused: &refused
  - { complete: write_docs }
  - { judge: write_docs, verdict: fail }

scenarios:
  - name: The documents are done once a judge has checked them
    events:
      - { complete: outline }
      - { complete: write_docs }
      - { complete: present, refused: step_not_ready }
      - { judge: write_docs, verdict: pass }
      - { complete: present }
    task: done

  - name: A judge's doubt about the documents goes to a person
    events:
      - { complete: outline }
      - { complete: write_docs }
      - { judge: write_docs, verdict: unsure }
      - { reject: write_docs }
      - { complete: write_docs }
      - { judge: write_docs, verdict: unsure }
      - { approve: write_docs }
    expect: { present: ready }

  - name: A judge's third refusal of the documents stops the step
    events:
      - { complete: outline }
      - *refused
      - *refused
      - *refused
    expect: { write_docs: stopped }
