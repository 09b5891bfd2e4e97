import { createHash } from 'node:crypto';
import { attempt } from '../../errors.js';
import type { ArtifactFacts } from '../../generated/event.js';
import type { TaskRecord } from '../../generated/task.js';
import { TaskActor } from '../../machine/actor.js';
import type { TaskEvent, TaskStatus } from '../../machine/state.js';
import { changeOf } from '../../store/record.js';
import type { TaskChange } from '../../store/store.js';
import { slugOf } from '../../workflow/path-template.js';
import type { Step } from '../../workflow/workflow.js';
import { checkArtifact } from '../engine/artifact-checks.js';
import { outputHashes, readArtifact } from '../engine/artifact-files.js';
import { documentsAtStart } from '../engine/publication.js';
import { type Request, Task } from '../engine/task.js';
import type { Session } from '../session.js';
import type { Trees } from './baseline.js';
import type { Remark } from './conversion.js';
import type { RubyStep, RubyTask } from './ruby-task.js';
import type { Hashed } from './task-workflow.js';
import { dig, textOf, unconvertible } from './values.js';

/** Takes a new machine through events that say what Ruby Owl had recorded, so that the log leads to the snapshot. */
export class History {
  readonly actor: TaskActor;
  private readonly events: TaskEvent[] = [];
  private readonly stamp: ReturnType<Session['stamp']>;
  /** Serves to find the artifacts, where they lie before the import. */
  private readonly files: Task;

  constructor(
    private readonly session: Session,
    readonly task: RubyTask,
    readonly pinned: Hashed,
    private readonly remark: Remark,
  ) {
    this.actor = TaskActor.restore({ workflow: pinned.workflow });
    const stamp = session.stamp();
    // Ruby Owl kept no time for a step, so each has the latest at which it can have happened.
    this.stamp = { ...stamp, at: task.abandoned?.at ?? task.archived_at ?? stamp.at, via: 'import' };
    const record = { id: task.id, slug: slugOf(task.title), snapshot: this.actor.snapshot } as TaskRecord;
    this.files = new Task(session, { record, folder: task.folder }, pinned, [], []);
  }

  /** False if the machine does not take it. */
  private offer(request: Request, at = this.stamp.at): boolean {
    const event = { ...request, ...this.stamp, at };
    return !this.actor.send(event) && this.events.push(event) > 0;
  }

  private send(request: Request, at?: string): void {
    if (this.offer(request, at)) return;
    const objection = this.actor.objection({ ...request, ...this.stamp });
    throw unconvertible(`Its state does not fit its workflow: ${objection?.message ?? ''}`);
  }

  async retell(children: Record<string, TaskStatus>, trees: Trees): Promise<void> {
    const { task } = this;
    const { start, now } = task.isFinished && task.archived_at ? ({} as Trees) : trees;
    this.create(start);
    if (Object.keys(children).length) this.send({ type: 'children.changed', children });
    const recorded = [...this.pinned.workflow.steps.values()]
      .sort((a, b) => a.ancestors.length - b.ancestors.length)
      .flatMap((step) => task.steps.filter(({ id }) => id === step.id).map((ruby) => ({ step, ruby })));
    const held = recorded.find(({ step, ruby }) => this.awaitsApproval(step, ruby));

    for (const { step, ruby } of recorded.filter((entry) => entry !== held)) {
      const at = step.action === 'archive' ? task.archived_at : undefined;
      const of = { step: step.id, tree: now };
      if (ruby.status === 'done')
        this.send({ type: 'step.imported', ...of, artifacts: await this.facts(step, ruby) }, at);
      else if (ruby.status === 'skipped' && this.actor.snapshot.value.steps[step.id] !== 'skipped')
        this.send({ type: 'step.imported_skip', ...of, reason: ruby.reason }, at);
    }
    if (held) await this.handIn(held.step, now);
    for (const { step } of recorded.filter(({ ruby }) => ruby.status === 'running')) {
      if (!this.offer({ type: 'step.started', step: step.id, tree: now }) && !task.isFinished)
        this.remark(`Step ${step.id} was running, and now waits for its turn.`);
    }
    if (task.abandoned && this.actor.snapshot.value.task === 'open')
      this.send({ type: 'task.abandoned', reason: task.abandoned.reason });
  }

  private create(tree: Trees['start']): void {
    const { id, title, priority, labels, blocked_by, parent_id, created_at, isFinished, archived_at } = this.task;
    const { workflow, hash } = this.pinned;
    const variants = Object.entries(this.task.variants).flatMap(([step, value]) => {
      const name = textOf(value) ?? '';
      if (workflow.steps.get(step)?.variants.includes(name)) return [[step, name] as const];
      this.remark(`Step ${step} has no variant "${name}" any more.`);
      return [];
    });
    const { slug } = this.files.record;
    const { docs } = this.session.project.roles;
    const documents = isFinished && archived_at ? undefined : documentsAtStart(workflow, { id, slug }, docs);
    this.send(
      {
        type: 'task.created',
        ...{ title, slug, priority, labels, blocked_by, parent_id, documents, tree },
        workflow: { id: workflow.id, hash, kind: workflow.kind },
        variants: Object.fromEntries(variants),
      },
      created_at,
    );
  }

  /** Whether an artifact is the one that Ruby Owl hashed, whatever a checkout has done to its line endings. */
  private hasSha(key: string, sha: string | undefined): boolean {
    const text = attempt(() => readArtifact(this.files, key)?.replaceAll('\r\n', '\n'));
    return (typeof text === 'string' ? [text, text.replaceAll('\n', '\r\n')] : [])
      .flatMap((form) => [form, `\uFEFF${form}`])
      .some((form) => createHash('sha256').update(form).digest('hex') === sha);
  }

  /** Ruby Owl held the steps after a finished plan. Here the plan's own step waits, unless work has gone past it. */
  private awaitsApproval({ id, gates, creates, descendants }: Step, { status }: RubyStep): boolean {
    const { isFinished, steps, approvedPlanSha } = this.task;
    if (id !== 'plan' || status !== 'done' || isFinished || !gates.some(({ kind }) => kind === 'approve')) return false;
    const isPassed = steps.some((later) => descendants.includes(later.id) && /done|running/.test(later.status));
    return !isPassed && !creates.some((key) => this.hasSha(key, approvedPlanSha));
  }

  private async handIn(step: Step, tree: Trees['now']): Promise<void> {
    const checked = await Promise.all(step.creates.map((key) => checkArtifact(this.files, key, true)));
    const artifacts = Object.fromEntries(checked.map(({ key, facts }) => [key, facts]));
    if (this.offer({ type: 'step.submitted', step: step.id, artifacts, tree })) return;
    this.remark(`Its plan was never approved, and must be handed in again: owl step complete ${this.task.id} plan`);
  }

  /** A finished step's artifacts, as they are now. They are not held to today's rules. */
  private async facts(step: Step, { shas }: RubyStep): Promise<Record<string, ArtifactFacts>> {
    const found = outputHashes(this.files, step);
    for (const key of step.creates) {
      const slot = this.pinned.workflow.artifacts.get(key);
      if (slot && slot.fields.length + slot.patterns.length > 0) {
        const { invalid, ...facts } = (await checkArtifact(this.files, key, false)).facts;
        found[key] = facts;
      }
      const sha = textOf(step.creates.length === 1 && typeof shas === 'string' ? shas : dig(shas, key));
      if (sha && !this.task.isFinished && slot?.creators.at(-1) === step.id && !this.hasSha(key, sha))
        this.remark(
          `${key} ${found[key]?.hash ? 'changed' : 'was removed'} after step ${step.id}, and is taken as it is now.`,
        );
    }
    return found;
  }

  /** Puts a finished task into the archive, if its own step has not. */
  archive(): void {
    const with_parent = this.task.parent_id ? true : undefined;
    this.offer({ type: 'task.archived', with_parent }, this.task.archived_at);
  }

  change(): TaskChange {
    return changeOf(this.task.id, { seq: 0 }, this.events, this.actor.snapshot);
  }
}
