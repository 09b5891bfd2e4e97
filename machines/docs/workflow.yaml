id: docs
kind: task
title: Documentation
description: Documents written from the code, and checked against it by a fresh reader.
use_when: Docs need writing or updating, and no code changes. Choose with --variant outline=readme, api, architecture, changelog, migration or explainer.
execution_mode: autonomous

artifacts:
  doc_plan: { type: doc_plan }
  outcome: { type: doc_plan_outcome }

steps:
  - id: outline
    title: Plan the document
    session_type: discussion
    default_variant: readme
    variants:
      readme: { title: A README, context_file: outline.readme.context.md }
      api: { title: An API reference, context_file: outline.api.context.md }
      architecture: { title: An architecture overview, context_file: outline.architecture.context.md }
      changelog: { title: A changelog, context_file: outline.changelog.context.md }
      migration: { title: A migration guide, context_file: outline.migration.context.md }
      explainer: { title: An explanation of some code, context_file: outline.explainer.context.md }
    creates: [doc_plan]
    writes: none

  - id: write_docs
    title: Write it
    session_type: execution
    tier: advanced
    requires: [outline]
    context_file: write_docs.context.md
    creates: [outcome]
    writes: ['**/*.{md,mdx,rst,adoc}', '**/{README,CHANGELOG}', 'docs/**', 'doc/**']
    gates:
      - judge: >-
          Each name, default, command and behaviour in the changed documents agrees with the code, and their links lead
          somewhere. The plan's reader could do what they came for from the text alone. No fact that is still true was
          lost, and the stale text that the plan lists is gone.

  - id: present
    title: Present the documents
    session_type: discussion
    requires: [write_docs]
    context_file: present.context.md
    writes: none
    action: archive
