# Change a setting with `owl config set <key> <value>`. `owl config show` lists them all, with their defaults.
schema_version: 1

project: {}

workflow:
  default: feature

settings:
  language:
    # Artifacts and docs follow this unless they are set as well.
    communication: en
  storage:
    backend: filesystem
    # The archive and the index lie in the tasks folder unless they are set as well.
    roles:
      tasks: tasks
      docs: docs
  workflows:
    # An empty list allows every registered workflow.
    enabled: []
  # The commands that `check:` gates run, each as a program and its arguments.
  checks: {}

# Further files to add to a step's prompt, as in `implement: [docs/style.md]`.
context_overlays: {}
