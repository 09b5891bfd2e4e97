import pg from 'pg';
import { isError } from '../../errors.js';
import { faultOf, refused } from './faults.js';

const CONNECT_MS = 3000;
/** Shorter than the wait for an answer, so that a busy server is not taken for a lost one. */
const LOCK_MS = 8000;
const ANSWER_MS = 10_000;
/** A client that has vanished keeps its locks no longer than this. */
const STANDSTILL_MS = 30_000;

const pools = new Map<string, pg.Pool>();

/** A pool's own time limit would also count the wait for a free connection. */
class Client extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super({ ...config, connectionTimeoutMillis: CONNECT_MS });
    // The query at hand, or the next, fails with the same error.
    this.on('error', () => undefined);
    // When pg itself gives up on a login, it leaves the socket open, and the process would wait for the server to close it.
    this.connection.on('error', () => this.connection.stream.destroy());
  }
}

function poolFor(url: string): pg.Pool {
  if (!/^postgres(ql)?:\/\//.test(url)) throw refused('it does not start with postgres://');
  const pool =
    pools.get(url) ??
    new pg.Pool({
      // This is what pg makes of these modes, though with a warning on every start.
      connectionString: url.includes('uselibpqcompat=')
        ? url
        : url.replace(/\bsslmode=(prefer|require|verify-ca)\b/, 'sslmode=verify-full'),
      Client,
      fallback_application_name: 'owl',
      query_timeout: ANSWER_MS,
      max: 4,
      idleTimeoutMillis: 5000,
      allowExitOnIdle: true,
    }).on('error', () => undefined);
  pools.set(url, pool);
  return pool;
}

async function guarded<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw faultOf(error);
  }
}

/** One call's way to the database. It leaves nothing set on a session, so a pooler may stand in between. */
export class Connection {
  private readonly pool: pg.Pool;
  private held: pg.PoolClient | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(url: string) {
    this.pool = poolFor(url.trim());
  }

  get inTransaction(): boolean {
    return this.held !== undefined;
  }

  /** Queries run one after another. Without values, `text` may hold several statements, and the last one answers. */
  query<Row extends object = object>(text: string, values?: unknown[]): Promise<Row[]> {
    const target = this.held ?? this.pool;
    const answer = this.last.then(() => guarded(() => target.query<Row>(text, values)));
    this.last = answer.catch(() => undefined);
    return answer.then((results) => [results].flat().at(-1)?.rows ?? []);
  }

  /** Commits when `work` returns. Within a transaction, it is part of that one. */
  async transaction<T>(work: () => Promise<T>): Promise<T> {
    if (this.held) return work();
    const client = (this.held = await guarded(() => this.pool.connect()));
    let isBroken = false;
    try {
      await this.query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = ${LOCK_MS};
        SET LOCAL idle_in_transaction_session_timeout = ${STANDSTILL_MS}`);
      const result = await work();
      await this.query('COMMIT');
      return result;
    } catch (error) {
      isBroken = isError(error, 'store_unreachable');
      if (!isBroken) await this.query('ROLLBACK').catch(() => (isBroken = true));
      throw error;
    } finally {
      this.held = undefined;
      client.release(isBroken);
    }
  }

  /** Waits for a lock that lasts until the transaction ends. */
  async lock(name: string, mode: 'exclusive' | 'shared' = 'exclusive'): Promise<void> {
    await this.query(`SELECT pg_advisory_xact_lock${mode === 'shared' ? '_shared' : ''}(hashtextextended($1, 0))`, [
      `owl ${name}`,
    ]);
  }
}
