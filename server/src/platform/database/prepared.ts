import { sql, type RawBuilder } from 'kysely'
import { unscoped } from './across-companies.ts'
import { PREPARED_MARK } from './query-config.ts'
import type { Database } from './tables.ts'

/**
 * For a builder's `modifyEnd`: each connection then plans the statement only once. For a short one,
 * planning is most of the cost. Its text must have few forms, one plan must suit all its values,
 * and it must name the columns that it gives, since a migration may add others.
 */
export const PREPARED = sql.raw(PREPARED_MARK)

/** An insert, update or delete that has yet to run. */
export type Write = RawBuilder<unknown>

/** For a write that takes a condition. */
export const ALWAYS = sql<boolean>`true`

/** The same for raw SQL, which it runs. */
export async function prepared<Row>(db: Database, statement: RawBuilder<Row>): Promise<Row[]> {
  return (await sql<Row>`${statement} ${PREPARED}`.execute(unscoped(db))).rows
}

/** One statement for several writes to different tables. They are `write_0` and so on, and none sees another's changes. */
export function withWrites<Row>(writes: Write[], select: RawBuilder<Row>): RawBuilder<Row> {
  const parts = writes.map((write, index) => sql`${sql.raw(`write_${index}`)} as (${write})`)
  return sql<Row>`with ${sql.join(parts)} ${select}`
}
