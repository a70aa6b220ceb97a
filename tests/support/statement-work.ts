import { CompiledQuery, sql } from 'kysely'
import { vi } from 'vitest'
import type { Database } from '../../server/src/platform/database/tables.ts'

const LARGE_TABLES = /contacts|findings|incident/

/** The most rows that any one node of a plan looked at. */
function rowsOf(plan): number {
  const removed = (plan['Rows Removed by Filter'] ?? 0) + (plan['Rows Removed by Join Filter'] ?? 0)
  const own = (plan['Actual Rows'] + removed) * plan['Actual Loops']
  return Math.max(own, ...(plan.Plans ?? []).map(rowsOf))
}

/**
 * Runs `work`, and then each of its statements again, measured and undone. It gives the rows that the
 * heaviest went through, which stands for how long it held the database, whatever the machine's load.
 */
export async function measureStatements<Result>(db: Database, work: () => Promise<Result>) {
  const executor = Object.getPrototypeOf(Object.getPrototypeOf(db.getExecutor()))
  const spy = vi.spyOn(executor, 'executeQuery')
  const result = await work()
  const statements = spy.mock.calls.map(([query]) => query as CompiledQuery)
  spy.mockRestore()

  // By the text that follows them, since another call's statement may now and then come between.
  const settings = new Map(
    statements.flatMap((one, index) =>
      one.sql.startsWith('set local') ? [[statements[index + 1]?.sql, one] as const] : [],
    ),
  )

  let heaviest = { rows: 0, sql: '' }
  for (const { sql, parameters } of statements) {
    if (!/^\s*(select|with)/.test(sql) || !LARGE_TABLES.test(sql)) continue
    const transaction = await db.startTransaction().execute()
    try {
      const setting = settings.get(sql)
      if (setting) await transaction.executeQuery(setting)
      const explain = `explain (analyze, timing off, format json) ${sql}`
      const plans = await transaction.executeQuery(CompiledQuery.raw(explain, [...parameters]))
      const rows = rowsOf(plans.rows[0]!['QUERY PLAN'][0].Plan)
      if (rows > heaviest.rows) heaviest = { rows, sql }
    } finally {
      await transaction.rollback().execute()
    }
  }
  return { result, heaviest }
}

/** Runs `work` in a transaction, and gives how many entries it read from each table and index. */
export function entriesRead(db: Database, work: (transaction: Database) => Promise<unknown>) {
  const read = sql<{ name: string; entries: number }>`
    select relname as name, pg_stat_get_xact_tuples_returned(oid) as entries from pg_class
    where relnamespace = current_schema()::regnamespace
  `
  return db.transaction().execute(async (transaction) => {
    const before = new Map(
      (await read.execute(transaction)).rows.map((row) => [row.name, row.entries]),
    )
    await work(transaction)
    return (await read.execute(transaction)).rows
      .map(({ name, entries }) => ({ name, entries: entries - before.get(name)! }))
      .filter(({ entries }) => entries > 0)
  })
}

/** Their sum for one table and its indexes. */
export async function entriesReadOf(table: string, ...given: Parameters<typeof entriesRead>) {
  const own = (await entriesRead(...given)).filter(({ name }) => name.startsWith(table))
  return own.reduce((sum, { entries }) => sum + entries, 0)
}
