import { OwlError } from '../../errors.js';
import { projectKey } from '../../project/config.js';
import type { Project } from '../../project/project.js';
import { Connection } from './connection.js';
import { checkoutId } from './home.js';
import { isCurrent, migrate, refuseNewer } from './schema.js';

const NO_SUCH_TABLE = '42P01';

const notPulled = () =>
  new OwlError('store_moved', "Another checkout has moved this project's tasks out of the database, into files.", {
    fix: 'Get them with git pull, once that checkout has pushed them.',
  });

const notSwitched = () =>
  new OwlError(
    'store_moved',
    'This checkout has moved its tasks into files, and its config still names the database.',
    { fix: 'owl store move --to filesystem' },
  );

/** One project's part of a database. In every query, `$1` is the project's key. */
export class Database {
  readonly connection: Connection;
  readonly key: string;
  private opening: Promise<void> | undefined;

  /** `evenIfMoved` opens a project whose tasks have been moved out. */
  constructor(
    url: string,
    private readonly project: Project,
    private readonly evenIfMoved = false,
  ) {
    this.key = projectKey(project.config);
    if (!this.key)
      throw new OwlError('config_invalid', 'A project needs project.key to keep its tasks in a database.', {
        fix: 'Add one to .owl/config.yaml, which no other project in the database has.',
      });
    this.connection = new Connection(url);
  }

  /** Which checkout moved the tasks out, if one has. Their rows stay, as they were then. */
  async movedOut(): Promise<'here' | 'elsewhere' | undefined> {
    const query = 'SELECT checkout FROM owl_moved_projects WHERE project = $1';
    const [row] = await this.connection.query<{ checkout: string | null }>(query, [this.key]);
    return row && (row.checkout === (await checkoutId(this.project)) ? 'here' : 'elsewhere');
  }

  /** Whether the schema is this Owl's. */
  private async check(): Promise<boolean> {
    const [state] = await this.connection.query<{ version: number; moved: boolean }>(
      'SELECT version, EXISTS (SELECT FROM owl_moved_projects WHERE project = $1) AS moved FROM owl_schema',
      [this.key],
    );
    refuseNewer(state?.version ?? 0);
    if (state?.moved && !this.evenIfMoved) throw (await this.movedOut()) === 'here' ? notSwitched() : notPulled();
    return isCurrent(state?.version);
  }

  private open(): Promise<void> {
    return (this.opening ??= this.check()
      .catch((error: unknown) => {
        if (error instanceof OwlError && error.details.sqlstate === NO_SUCH_TABLE) return false;
        throw error;
      })
      .then((isReady) => (isReady ? undefined : migrate(this.connection))));
  }

  async query<Row extends object = object>(text: string, ...values: unknown[]): Promise<Row[]> {
    await this.open();
    return this.connection.query<Row>(text, [this.key, ...values]);
  }

  /** Changes share the project. A move has it alone, and those that waited for it learn of it. */
  async transaction<T>(work: () => Promise<T>, mode: 'shared' | 'exclusive' = 'shared'): Promise<T> {
    if (this.connection.inTransaction) return work();
    await this.open();
    return this.connection.transaction(async () => {
      await this.connection.lock(`project ${this.key}`, mode);
      await this.check();
      return work();
    });
  }

  lock(name: string): Promise<void> {
    return this.connection.lock(`${name} in ${this.key}`);
  }
}
