const REFUSED = 1;
const BUSY = 2;
const FAULT = 3;

/** Every error that Owl reports: its exit code, what it means, and the fix to offer when none is more exact. */
export const catalogue = {
  unknown_command: [REFUSED, 'There is no such command.', 'owl --help'],
  invalid_arguments: [REFUSED, 'An argument or flag is missing, unknown or malformed.', 'Add --help to the command.'],
  project_root_not_found: [REFUSED, 'No folder upward from here holds .owl/.', 'owl init'],
  file_unreadable: [REFUSED, 'A file is not UTF-8 text.', 'Save the file as UTF-8.'],
  path_outside_root: [
    REFUSED,
    'A path leads out of the folder that it must stay in.',
    'Use a path inside that folder, with no ../ and no link that leads out.',
  ],
  limit_exceeded: [REFUSED, 'An input is past one of the stated limits.', 'Make the input smaller.'],
  config_invalid: [
    REFUSED,
    'The config, a registry or the tier map is invalid.',
    'Correct the file at the line named.',
  ],
  unknown_workflow: [REFUSED, 'No workflow is registered under this id.', 'owl workflow list'],
  workflow_disabled: [REFUSED, 'The workflow is not enabled in this project.', 'Add it to settings.workflows.enabled.'],
  workflow_invalid: [REFUSED, 'A workflow definition is invalid.', 'Correct the file at the lines named.'],
  scenarios_invalid: [
    REFUSED,
    "A workflow's scenarios.yaml is missing or invalid.",
    'Correct the file at the lines named.',
  ],
  scenario_failed: [REFUSED, 'A scenario did not go as it expects.', 'Correct the workflow or the scenario.'],
  unknown_artifact_type: [REFUSED, 'No artifact type is registered under this id.', 'owl artifact-type list'],
  artifact_type_invalid: [REFUSED, 'An artifact type definition is invalid.', 'Correct the file at the lines named.'],
  skill_invalid: [REFUSED, 'A skill breaks the Agent Skills format.', 'Correct the file at the lines named.'],
  already_exists: [
    REFUSED,
    'A definition with this id, or a file at this path, exists.',
    'Choose another id, or add --force to replace it.',
  ],
  task_not_found: [REFUSED, 'No task has this id.', 'owl task list'],
  task_ambiguous: [REFUSED, 'Several task ids start this way.', 'Give more of the id.'],
  no_current_task: [REFUSED, 'No task was named and none is current.', 'Name a task, or run: owl task use <task>'],
  task_damaged: [REFUSED, "A task's files are unreadable or disagree with each other.", 'owl doctor --fix'],
  format_too_new: [REFUSED, 'A newer Owl wrote this file.', 'Install the newer Owl.'],
  task_closed: [
    REFUSED,
    'The task is finished and archived, so it takes no more changes.',
    'owl task create --title <title>',
  ],
  task_abandoned: [REFUSED, 'The task was abandoned.', 'owl task reopen <task>'],
  task_done: [REFUSED, 'The task is done.', 'Reopen one of its steps first.'],
  task_blocked: [REFUSED, 'The task waits for its parent or for another task.', 'owl next'],
  dependency_cycle: [
    REFUSED,
    'The dependency would make tasks wait for each other.',
    'Remove one of the dependencies named.',
  ],
  parent_not_composite: [
    REFUSED,
    'Only a composite task has children.',
    'owl task create --workflow composite_feature --title <title>',
  ],
  child_workflow_not_allowed: [
    REFUSED,
    "The parent's workflow does not allow children on this workflow.",
    'Choose one of its allowed_children.',
  ],
  composite_with_unready_children: [
    REFUSED,
    "The step waits for the task's children.",
    'Finish or abandon each child named.',
  ],
  unknown_step: [REFUSED, "The task's workflow has no such step.", 'owl status'],
  unknown_variant: [REFUSED, 'The step has no such variant.', 'owl workflow show <workflow>'],
  step_not_ready: [REFUSED, 'The step is not at a point where it takes this command.', 'owl next'],
  step_not_optional: [REFUSED, 'Only an optional step can be skipped.', 'Do the step, or abandon the task.'],
  step_stopped: [
    REFUSED,
    'The step reached a limit, and waits for a person.',
    'A person runs: owl step retry <task> <step>',
  ],
  workflow_incomplete: [REFUSED, 'Steps before this action are unfinished.', 'owl next'],
  no_such_action: [REFUSED, "The task's workflow has no step with this action.", 'owl status'],
  unknown_artifact: [REFUSED, "The task's workflow has no such artifact.", 'owl workflow show <workflow>'],
  artifact_missing: [REFUSED, 'The artifact has not been written.', 'Write it at the path named.'],
  artifact_invalid: [REFUSED, 'An artifact breaks the rules of its type.', 'Mend each violation, then try again.'],
  artifact_drift: [
    REFUSED,
    'An artifact changed after its step handed it in.',
    'Reopen its step, or have a person accept the edit.',
  ],
  evidence_stale: [REFUSED, 'The work changed after it was checked.', 'Complete the step again.'],
  scope_violation: [REFUSED, 'The step changed files that it may not change.', 'Undo the changes to the paths named.'],
  gate_failed: [REFUSED, 'A gate did not pass.', 'Mend the cause, then complete the step again.'],
  check_not_configured: [
    REFUSED,
    'A gate names a check that the config does not define.',
    'owl config set settings.checks.<name> <argv as JSON>',
  ],
  human_required: [
    REFUSED,
    "This is a person's decision, and an agent asked for it.",
    'Ask a person to run the command.',
  ],
  report_invalid: [REFUSED, 'A step report breaks the report format.', 'owl step report --template'],
  report_not_found: [REFUSED, 'The step has no report.', 'owl step report <task> <step> --body -'],
  publish_conflict: [
    REFUSED,
    'A document changed since the task began.',
    'Merge the two texts, or move the document away.',
  ],
  commit_ambiguous: [
    REFUSED,
    'Some changed paths may hold work that belongs to someone else.',
    'Name each path with --include or --exclude.',
  ],
  commit_failed: [REFUSED, 'Git refused the commit.', 'Mend what git reports, then run the command again.'],
  push_failed: [
    REFUSED,
    'The commit was made, and git refused the push.',
    'Mend what git reports, then run: owl commit-push <task>',
  ],
  lease_held: [
    REFUSED,
    'Another agent has claimed the task.',
    'Pass its token with --token, or take other work: owl task claim --next',
  ],
  lease_lost: [
    REFUSED,
    'The token no longer holds a claim on the task.',
    'Stop working on it, and take other work: owl task claim --next',
  ],
  no_available_task: [REFUSED, 'No unclaimed task has work that an agent can do.', 'owl inbox'],
  worktree_failed: [
    REFUSED,
    "A slice's worktree could not be made, or put back on its branch.",
    'Mend what git reports, then run the command again.',
  ],
  promote_refused: [
    REFUSED,
    "The slice cannot be merged into its parent's branch as things stand.",
    'Mend the cause named, then promote again.',
  ],
  promote_conflict: [
    REFUSED,
    "The slice conflicts with its parent's branch.",
    "Merge the parent's branch into the slice, then promote again.",
  ],
  problems_found: [REFUSED, "The project's stored state has problems.", 'owl doctor --fix'],
  replay_mismatch: [REFUSED, "A task's log does not lead to its stored snapshot.", 'owl doctor --fix'],
  migration_refused: [
    REFUSED,
    'Moving the task to the edited workflow would lose finished work or drop a gate.',
    'Map renamed steps with --map old=new, or have a person add --force.',
  ],
  import_required: [REFUSED, 'Ruby Owl made this project, and it has not been converted.', 'owl import --dry-run'],
  import_failed: [
    REFUSED,
    'The project could not be converted, and nothing was changed.',
    'Mend the cause named, then run: owl import',
  ],
  unknown_agent: [
    REFUSED,
    'No built-in or configured agent has this name.',
    'Name a built-in agent, or set settings.agents.<name>.command.',
  ],
  agent_failed: [
    REFUSED,
    'The agent could not be started, or its host reported an error.',
    'Mend the cause named, then run the command again.',
  ],
  run_stopped: [REFUSED, 'An unattended run reached a ceiling, or was interrupted.', 'Run the command again to go on.'],
  host_file_invalid: [
    REFUSED,
    "A host's settings file cannot be parsed, so Owl will not change it.",
    'Correct the file at the line named.',
  ],
  code_missing: [
    REFUSED,
    "This checkout lacks code that the task's earlier steps wrote on another machine.",
    'Commit and push it there, then run: git pull',
  ],
  store_refused: [
    REFUSED,
    'OWL_DATABASE_URL is missing or malformed, or the database does not let Owl in.',
    'Set OWL_DATABASE_URL to postgres://user:password@host/database.',
  ],
  store_moved: [REFUSED, "The project's tasks have been moved out of the database.", 'git pull'],
  move_failed: [
    REFUSED,
    'The tasks could not be moved to the other store, and the project still uses its own.',
    'Mend the cause named, then run the command again.',
  ],
  store_unreachable: [
    BUSY,
    'The database did not answer, or the connection to it broke.',
    'Run the same command again, which applies nothing twice.',
  ],
  busy: [BUSY, 'Another process holds the lock, or changed the task meanwhile.', 'Run the command again.'],
  io_error: [
    FAULT,
    'The operating system refused a read or a write.',
    'Mend the cause named, then run the command again.',
  ],
  internal_error: [FAULT, 'Owl has a bug.', 'Run it again with OWL_DEBUG=1, and report the output.'],
} as const satisfies Record<string, readonly [exit: number, meaning: string, fix: string]>;

export type ErrorCode = keyof typeof catalogue;

export interface Explanation {
  fix?: string | undefined;
  details?: Record<string, unknown>;
}

export class OwlError extends Error {
  override readonly name = 'OwlError';
  readonly code: ErrorCode;
  readonly exitCode: number;
  readonly fix: string;
  readonly details: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, { fix, details = {} }: Explanation = {}) {
    super(message);
    this.code = code;
    this.exitCode = catalogue[code][0];
    this.fix = fix ?? catalogue[code][2];
    this.details = details;
  }

  static from(error: unknown): OwlError {
    if (error instanceof OwlError) return error;
    const { message, syscall, code, path } = error as NodeJS.ErrnoException;
    const wrapped = syscall
      ? new OwlError('io_error', message, { details: { errno: code, path } })
      : new OwlError('internal_error', message);
    wrapped.cause = error;
    return wrapped;
  }

  toJSON() {
    return { code: this.code, message: this.message, fix: this.fix, details: this.details };
  }
}

export const isError = (error: unknown, ...codes: ErrorCode[]): error is OwlError =>
  error instanceof OwlError && codes.includes(error.code);

/** The result of `work`, or the OwlError that refused it. */
export function attempt<T>(work: () => T): T | OwlError {
  try {
    return work();
  } catch (error) {
    if (error instanceof OwlError) return error;
    throw error;
  }
}
