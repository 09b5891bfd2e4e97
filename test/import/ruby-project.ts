// Projects in the formats of Ruby Owl, written here from its documented keys.
import { createHash } from 'node:crypto';
import { join, relative } from 'node:path';
import fs from 'fs-extra';
import { parse, stringify } from 'yaml';
import { replay } from '../../src/machine/replay.js';
import importProject from '../../src/operations/import/import.js';
import { invoke } from '../../src/operations/operation.js';
import { buildWorkflow } from '../../src/workflow/workflow.js';
import { Project, scratch } from '../support/project.js';

export const config = (
  settings = '  verification:\n    command: git --version\n    timeout_seconds: 77\n',
) => `# Our own remark.
schema_version: 1
project:
  id: shop
  title: The shop
  root: "{{cwd}}"
owl:
  control_root: "{{project.root}}/.owl"
  version: 1.8.0
workflow:
  default: feature
storage:
  active_profile: default
  profiles:
    default:
      backend: filesystem
      roles:
        control: { path: "{{project.root}}/.owl" }
        local_state: { path: "{{project.root}}/.owl/local" }
        index: { path: "{{project.root}}/tasks/index.yaml" }
        tasks: { path: "{{project.root}}/tasks" }
        archive: { path: "{{project.root}}/tasks/archive" }
        docs: { path: "{{project.root}}/docs" }
        specs: { path: "{{project.root}}/specs" }
settings:
  language:
    communication: de # We talk in German.
    docs: en
  storage:
    backend: filesystem
  workflows:
    enabled: []
  agent_targets: [claude, opencode]
  ui: { auto_render_tree: true }
${settings}`;

const stored = (key, more = '') =>
  `  ${key}:\n    type: ${key}\n${more}    storage: { role: tasks, path: "{{task.id}}/${key}.md" }\n`;

export const workflows = {
  feature: `id: feature
kind: task
title: Feature
execution_mode: autonomous_after_brief
artifacts:
${stored('brief')}${stored('design', '    optional: true\n')}${stored('plan')}${stored('review')}
publishes:
  - { from: "{{task.id}}/design.md", to: "{{task.id}}/design.md", optional: true }
steps:
  # First find out what is wanted.
  - id: brief
    skill: owl-step-discussion
    session_type: discussion
    default_variant: feature
    variants:
      feature: { context_file: brief.feature.context.md }
      root_cause: { context_file: brief.root_cause.context.md }
    creates: [brief]
  - { id: design, session_type: discussion, requires: [brief], creates: [design] }
  - { id: plan, session_type: discussion, requires: [brief], creates: [plan], uses_if_present: [design] }
  - id: implement
    session_type: execution
    drift_policy: warn # Noisy otherwise.
    requires: [plan]
  - { id: review_code, session_type: execution, requires: [implement], creates: [review], verify: true }
  - { id: merge_docs, session_type: execution, requires: [review_code], publishes: true, context: Run owl spec merge first. }
  - { id: archive, session_type: execution, requires: [merge_docs] }
  - { id: commit_push, session_type: execution, requires: [archive] }
`,
  composite_feature: `id: composite_feature
kind: composite_task
allowed_children: [feature]
artifacts:
${stored('brief')}
steps:
  - { id: brief, session_type: discussion, creates: [brief] }
  - { id: decompose, session_type: discussion, requires: [brief] }
  - { id: archive, session_type: execution, requires: [decompose], gate: children_complete }
  - { id: commit_push, session_type: execution, requires: [archive], gate: children_complete }
`,
  quick: `id: quick
kind: task
artifacts: []
steps:
  - { id: implement, session_type: execution, verify: true }
  - { id: commit_push, session_type: execution, requires: [implement] }
`,
};

const types = ['brief', 'design', 'plan', 'review'];
const registry = (kind, ids, file) =>
  stringify({
    schema_version: 1,
    ...(kind === 'workflows' && { default_workflow: 'feature' }),
    [kind]: Object.fromEntries(ids.map((id) => [id, { source: `${kind}/${id}/${file}`, managed: true }])),
  });

export const sha = (text) => createHash('sha256').update(text).digest('hex');
export const textOf = (key) => `# The ${key}\n\nAs it was written then.\n`;

class RubyProject extends Project {
  flows = workflows;

  import(input = {}) {
    return invoke(importProject, input, { cwd: this.root, env: this.env });
  }

  /** Writes a task. `upTo` is its first unfinished step, and `steps` sets the status of others. */
  rubyTask(id, options = {}) {
    const { workflow = 'feature', upTo, steps = {}, archived, definitions, ...rest } = options;
    const folder = archived ? `tasks/archive/2026-03-04-${id}-old-name` : `tasks/${id}`;
    const definition = parse(this.flows[workflow] ?? 'kind: task');
    const all = definitions ?? definition.steps;
    const end = upTo ? all.findIndex((step) => step.id === upTo) : all.length;
    const recorded = all.map((step, at) => {
      const status = steps[step.id] ?? (at < end ? 'done' : 'pending');
      const [key] = status === 'done' ? (step.creates ?? []) : [];
      if (key) this.write(`${folder}/${key}.md`, textOf(key));
      const skip_reason = status === 'skipped' ? 'Too small for it' : undefined;
      return { ...step, status, content_sha: key && sha(textOf(key)), skip_reason };
    });
    const task = {
      ...{ id, title: `Work on ${id}`, kind: definition.kind, parent_id: null, priority: 0 },
      workflow: { key: workflow, version: '1.0', source: `workflows/${workflow}/workflow.yaml` },
      ...{ created_at: '2026-03-01T09:00:00Z', status: archived ? 'archived' : 'open', labels: [], blocked_by: [] },
      ...{ steps: recorded, artifacts: [], archived_at: archived && '2026-03-04T17:30:00Z', ...rest },
    };
    this.write(`${folder}/task.yaml`, `---\n${stringify(task)}`);
    return folder;
  }

  /** Every file outside .git, with its bytes. */
  files() {
    const entries = fs.readdirSync(this.root, { recursive: true, withFileTypes: true });
    const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
    return Object.fromEntries(
      paths
        .map((path) => [relative(this.root, path).replaceAll('\\', '/'), fs.readFileSync(path, 'latin1')])
        .filter(([path]) => !path.startsWith('.git/')),
    );
  }

  /** The stored record, the log, and the snapshot that the log leads to. */
  replayed(folder) {
    const record = JSON.parse(this.read(`${folder}/task.yaml`));
    const events = this.read(`${folder}/events.jsonl`)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const pin = JSON.parse(this.read(`.owl/machines/${record.workflow.hash}.json`));
    const steps = [...replay(new Map([[record.workflow.hash, buildWorkflow(pin.definition)]]), events)];
    const ignored = steps.filter((step) => step.ignored);
    return { record, events, ignored, snapshot: JSON.parse(JSON.stringify(steps.at(-1).snapshot)) };
  }
}

export function rubyProject({ git = true, flows = {}, files = {} } = {}) {
  const made = new RubyProject(join(scratch(), 'shop'));
  made.flows = { ...workflows, ...flows };
  const all = {
    'README.md': '# Shop\n',
    '.owl/config.yaml': config(),
    '.owl/workflows.yaml': registry('workflows', Object.keys(made.flows), 'workflow.yaml'),
    '.owl/artifacts.yaml': registry('artifacts', types, 'artifact.yaml'),
    '.owl/workflows/feature/brief.feature.context.md':
      '---\nstep_id: brief\nsummary: Ask.\n---\n\nAsk what is wanted.\n',
    '.owl/workflows/feature/brief.root_cause.context.md': 'Find the cause.\n',
    'tasks/index.yaml': '---\nschema_version: 1\ntasks: []\n',
  };
  for (const [id, text] of Object.entries(made.flows)) all[`.owl/workflows/${id}/workflow.yaml`] = text;
  for (const id of types) {
    all[`.owl/artifacts/${id}/artifact.yaml`] =
      `id: ${id}\ntitle: A ${id}\nkind: markdown\ndefault_template: templates/default.md\nvalidation:\n  required_patterns: ['(?m)^#']\n`;
    all[`.owl/artifacts/${id}/templates/default.md`] = '# Title\n';
  }
  for (const [path, text] of Object.entries({ ...all, ...files })) made.write(path, text);
  if (git) {
    made.git('init', '--quiet', '--initial-branch=main');
    made.identify();
    made.commitAll('Begin');
  }
  return made;
}

/** What a report says about one task or file. */
export const notesOn = ({ notes }, about) =>
  notes.flatMap((note) => (note.about === about ? [note.message] : [])).join('\n');
