x-agreed: &agreed
  - { complete: set_scope }
  - { approve: set_scope }

x-refused: &refused
  - { complete: rate_risks }
  - { judge: rate_risks, verdict: fail }

scenarios:
  - name: The report waits for all four lenses and then for a judge
    events:
      - *agreed
      - { complete: map_surface }
      - { complete: audit_code }
      - { complete: model_threats }
      - { complete: rate_risks, refused: step_not_ready }
      - { complete: audit_dependencies }
      - { complete: rate_risks }
      - { complete: present, refused: step_not_ready }
      - { judge: rate_risks, verdict: pass }
      - { complete: present }
    task: done

  - name: No lens starts before the scope is agreed
    events:
      - { complete: set_scope }
      - { complete: audit_code, refused: step_not_ready }
      - { reject: set_scope }
    expect: { set_scope: ready }

  - name: One lens can run alone, and a judge's doubt goes to a person
    inputs: { lens: dependencies }
    events:
      - *agreed
      - { complete: audit_dependencies }
      - { complete: rate_risks }
      - { judge: rate_risks, verdict: unsure }
      - { reject: rate_risks }
      - { complete: rate_risks }
      - { judge: rate_risks, verdict: unsure }
      - { approve: rate_risks }
    expect: { model_threats: skipped, audit_code: skipped, map_surface: skipped, present: ready }

  - name: A report that is refused three times stops
    inputs: { lens: code }
    events:
      - *agreed
      - { complete: audit_code }
      - *refused
      - *refused
      - *refused
    expect: { rate_risks: stopped }
