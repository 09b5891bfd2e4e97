import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import fs from 'fs-extra';
import { createOwl, type Owl, type TaskEvent } from '../../src/index.js';
import { Session } from '../../src/operations/session.js';
import { Layout, LOG_FILE, RECORD_FILE } from '../../src/store/filesystem/layout.js';
import { renderEvents, renderRecord } from '../../src/store/filesystem/task-files.js';
import { changeOf } from '../../src/store/record.js';
import { taskIdFrom } from '../../src/store/task-id.js';
import { Workspace } from '../workspace.js';

/** The tasks that are large in one way each. */
export type Landmarks = Record<
  'wide' | 'child' | 'deep' | 'leaf' | 'long' | 'steps' | 'heavy' | 'old' | 'last',
  string
>;

type Header = Partial<Extract<TaskEvent, { type: 'task.created' }>>;

/** Each way to bring a new task on the `gated` workflow to a state. */
const STATES = {
  fresh: () => undefined,
  running: (owl, task) => owl.startStep({ task, step: 'work' }),
  worked: (owl, task) => owl.completeStep({ task, step: 'work' }),
  waiting: (owl, task) => owl.completeStep({ task, step: 'ask' }),
  judging: (owl, task) => owl.completeStep({ task, step: 'judged' }),
  stopped: (owl, task) => owl.completeStep({ task, step: 'failing' }).catch(() => undefined),
  abandoned: (owl, task) => owl.abandonTask({ task }),
} satisfies Record<string, (owl: Owl, task: string) => unknown>;

export type State = keyof typeof STATES;

/** A project under survey. Tasks are copied from real ones, which is a hundred times quicker than making each. */
export class Site extends Workspace {
  readonly owl = createOwl({ cwd: this.root, env: this.env });
  marks = {} as Landmarks;
  private readonly models = new Map<State, string>();
  private readonly taken = new Set<string>();

  get session(): Session {
    return new Session({ cwd: this.root, env: this.env }, false);
  }

  async task(workflow: string): Promise<string> {
    return (await this.owl.createTask({ title: `Work on ${workflow}`, workflow })).task.id;
  }

  /** Returns a function that copies the task as it is now. */
  async copier(model: string) {
    const { store, project } = this.session;
    const layout = new Layout(project.roles);
    const { record, folder } = await store.load(model);
    const [created, ...later] = (await store.events(model)).map(({ id, state, ...event }) => event);
    const documents = fs
      .readdirSync(folder)
      .flatMap((name) => (name.endsWith('.md') ? [[name, fs.readFileSync(join(folder, name))] as const] : []));
    return (header: Header = {}): string => {
      let id;
      do id = taskIdFrom(randomBytes(6));
      while (this.taken.has(id));
      this.taken.add(id);
      const events = [{ ...created, ...header } as TaskEvent, ...later];
      const context = { ...record.snapshot.context, ...(header.parent_id && { is_child: true }) };
      const spent = { ...context.spent, since: events.at(-1)?.at };
      const change = changeOf(id, { seq: 0 }, events, { ...record.snapshot, context: { ...context, spent } });
      const to = layout.destination(change.record, layout.liveFolder(id));
      fs.outputFileSync(join(to, RECORD_FILE), renderRecord(change.record));
      fs.writeFileSync(join(to, LOG_FILE), renderEvents(change.events));
      for (const [name, bytes] of documents) fs.writeFileSync(join(to, name), bytes);
      return id;
    };
  }

  async model(state: State): Promise<string> {
    const known = this.models.get(state);
    if (known) return known;
    const task = await this.task('gated');
    await STATES[state](this.owl, task);
    this.models.set(state, task);
    return task;
  }

  /** A new task in this state. */
  async at(state: State): Promise<string> {
    return (await this.copier(await this.model(state)))();
  }
}
