import { setTimeout } from 'node:timers/promises'
import pg from 'pg'
import { Outage } from '../../platform/database/outage.ts'
import type { Services } from '../../platform/services/services.ts'

const LOCK_CLASSES = { uploads: 21, judging: 28, subscriptions: 91 }
const RETRY_INTERVAL = 100
const REPLY_TIMEOUT = 10_000
/** So that PostgreSQL frees the locks of a machine that has vanished. */
const KEEP_ALIVE = `
  set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3
`

type Key = [lockClass: number, companyId: number]

interface Locks {
  tryLock(key: Key): Promise<boolean>
  unlock(key: Key): Promise<void>
}

/** One connection holds all the locks of this process, so they end when the process does. */
function postgresLocks(services: Services, url: string): Locks {
  const pool = new pg.Pool({
    connectionString: url,
    max: 1,
    idleTimeoutMillis: 0,
    connectionTimeoutMillis: REPLY_TIMEOUT,
    query_timeout: REPLY_TIMEOUT,
    onConnect: (client) => client.query(KEEP_ALIVE),
  })
  pool.on('error', (error) =>
    services.log.warn(`Lost the locks on uploads and detectors: ${error.message}`),
  )
  // Not awaited: a frozen database would hold up the stop.
  services.onStop(() => void pool.end())
  return {
    async tryLock(key) {
      const { rows } = await pool
        .query<{ locked: boolean }>('select pg_try_advisory_lock($1, $2) as locked', key)
        .catch((cause: Error) => {
          throw new Outage(`PostgreSQL cannot be reached: ${cause.message}`, { cause })
        })
      return rows[0]?.locked === true
    },
    async unlock(key) {
      // The pool closes a connection whose query fails, which frees the lock too.
      await pool.query('select pg_advisory_unlock($1, $2)', key).catch(() => {})
    },
  }
}

function longLocks(services: Services): Locks {
  const { databaseUrl } = services.settings
  const shared = databaseUrl ? postgresLocks(services, databaseUrl) : undefined
  const held = new Set<string>()
  return {
    async tryLock(key) {
      if (held.has(key.join())) return false
      held.add(key.join())
      let locked = false
      try {
        locked = (await shared?.tryLock(key)) ?? true
        return locked
      } finally {
        if (!locked) held.delete(key.join())
      }
    },
    async unlock(key) {
      await shared?.unlock(key)
      held.delete(key.join())
    },
  }
}

/**
 * Runs one kind of a company's work in one process at a time, and holds no transaction for that.
 * Skips the work if the lock is still taken once `giveUp` is aborted.
 */
export async function withLongLock(
  services: Services,
  kind: keyof typeof LOCK_CLASSES,
  companyId: number,
  giveUp: AbortSignal | undefined,
  work: () => Promise<void>,
): Promise<void> {
  const locks = services.use(longLocks)
  const key: Key = [LOCK_CLASSES[kind], companyId]
  while (!(await locks.tryLock(key))) {
    if (giveUp?.aborted) return
    await setTimeout(RETRY_INTERVAL)
  }
  try {
    await work()
  } finally {
    await locks.unlock(key)
  }
}
