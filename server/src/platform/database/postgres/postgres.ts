import { Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient } from 'kysely'
import pg from 'pg'
import type { Log } from '../../logging/log.ts'
import { errorCode, StartupError } from '../../process/startup-error.ts'
import { shareByCompany } from '../company-share.ts'
import { CONNECTION_TIMEOUT_MS } from '../connection-queue.ts'
import { REMOTE_DISK } from '../embedded/disk.ts'
import type { OpenDatabase } from '../open.ts'
import { Outage } from '../outage.ts'
import { queryConfig } from '../query-config.ts'
import type { Database } from '../tables.ts'
import { valueTypes } from '../value-types.ts'
import { openPostgresBus } from './postgres-bus.ts'
import { Silence, watchPostgres, type Watch } from './postgres-watch.ts'

const CONNECTIONS = { calls: 10, callsOfOneCompany: 4, bulk: 5 }
const KEEP_ALIVE_MS = 10_000
/**
 * If this machine vanishes, PostgreSQL would hold its companies' locks for two hours, and the other
 * processes' batches would wait for them. Not start-up options, which a pooler refuses.
 */
const WATCH_THIS_MACHINE = `
  set tcp_keepalives_idle = 30;
  set tcp_keepalives_interval = 10;
  set tcp_keepalives_count = 3;
  set tcp_user_timeout = 60000
`

const IN_UTC = "set timezone = 'UTC'"
/** The planner guesses 1,000 rows for each packed block, and would compile short queries. */
const NO_COMPILING = 'set jit = off'

const lostConnections = new WeakSet<pg.PoolClient>()

function createPool(url: string, max: number, log: Log, watch: Watch): pg.Pool {
  function prepare(client: pg.Client): Promise<unknown> {
    const naming = `set application_name = '${watch.enrol(client)}'`
    const statements = [naming, IN_UTC, NO_COMPILING, WATCH_THIS_MACHINE].join(';')
    return watch.during(() => client.query(statements), client)
  }
  const pool = new pg.Pool({
    connectionString: url,
    max,
    connectionTimeoutMillis: CONNECTION_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    types: valueTypes(),
    stream: watch.createSocket,
    onConnect: (client) => prepare(client as pg.Client),
  })
  // Unheard, a connection's error would end the process. The pool repeats those of idle ones.
  pool.on('connect', (client) => {
    client.on('error', (error) => {
      if (!lostConnections.has(client)) log.warn(`Lost a database connection: ${error.message}`)
      lostConnections.add(client)
    })
  })
  pool.on('error', () => {})
  return pool
}

function unreachable(cause: Error): Outage {
  return new Outage(`PostgreSQL cannot be reached: ${cause.message || errorCode(cause)}`, { cause })
}

async function checkOut(pool: pg.Pool, watch: Watch): Promise<pg.PoolClient> {
  let coming: Promise<pg.PoolClient> | undefined
  try {
    return await watch.during(() => (coming = pool.connect()))
  } catch (error) {
    // The pool cannot forget a request, and may yet fill it.
    coming?.then((late) => late.release()).catch(() => {})
    throw unreachable(error as Error)
  }
}

/** Tells a failed connection from a failed query, which the driver's errors do not. */
async function connect(pool: pg.Pool, watch: Watch): Promise<PostgresPoolClient> {
  const client = await checkOut(pool, watch)
  async function query(sql: string, parameters: unknown[]): Promise<pg.QueryResult> {
    try {
      return await watch.during(
        () => client.query(queryConfig(sql, parameters)),
        client as pg.Client,
      )
    } catch (error) {
      const { severity = '' } = error as pg.DatabaseError
      if (error instanceof Silence || ['FATAL', 'PANIC'].includes(severity))
        lostConnections.add(client)
      throw lostConnections.has(client) ? unreachable(error as Error) : error
    }
  }
  const release = (discard?: boolean): void =>
    client.release(discard || lostConnections.has(client))
  return { query, release } as unknown as PostgresPoolClient
}

function watched(pool: pg.Pool, watch: Watch): PostgresPool {
  return { connect: () => connect(pool, watch), end: () => pool.end() }
}

function databaseOn(pool: pg.Pool, watch: Watch): Database {
  return new Kysely({ dialect: new PostgresDialect({ pool: watched(pool, watch) }) })
}

export async function openPostgres(url: string, log: Log): Promise<OpenDatabase> {
  const watch = watchPostgres(url, log)
  const pool = createPool(url, CONNECTIONS.calls, log, watch)
  const bulkPool = createPool(url, CONNECTIONS.bulk, log, watch)
  const bus = await openPostgresBus(pool, log).catch((error: Error) => {
    watch.stop()
    throw new StartupError(
      `Could not connect to PostgreSQL (${error.message || errorCode(error)}). ` +
        'Check that it is running and that SONDE_DATABASE_URL is right.',
    )
  })
  return {
    db: databaseOn(pool, watch),
    bulkDb: databaseOn(bulkPool, watch),
    shareOfDb: shareByCompany(watched(pool, watch), CONNECTIONS.callsOfOneCompany),
    disk: REMOTE_DISK,
    bus,
    connections() {
      const idle = pool.idleCount + bulkPool.idleCount
      const busy = pool.totalCount + bulkPool.totalCount - idle
      return { busy, idle, waiting: pool.waitingCount + bulkPool.waitingCount }
    },
    async close() {
      const closing = bus.close().then(() => Promise.all([pool.end(), bulkPool.end()]))
      // A frozen server is not waited for.
      await watch.during(() => closing).catch(() => {})
      watch.stop()
    },
  }
}
