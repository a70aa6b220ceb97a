import { sql } from 'kysely'
import { ALWAYS, prepared, withWrites, type Write } from '../../platform/database/prepared.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { addLabelCounts, SUMMED_RUNNING } from '../labels/counts.ts'
import { dayOf, QUARTERS_A_DAY } from '../store/quarters.ts'
import type { Series } from '../store/tables.ts'

export interface QuarterCount {
  collector_id: string
  /** Left out where no machine is behind the count, which then has no labels. */
  client?: string
  series: Series
  quarter: number
  events: number
}

interface DayRow {
  collector_id: string
  series: Series
  day: number
  quarters: number[]
}

/** Adds to the roll-ups that ranges are read from: a year is 365 rows a series. */
export async function addDayCounts(db: CompanyDb, counts: readonly QuarterCount[]): Promise<void> {
  if (counts.length === 0) return
  const labels = sql`select from ${db.table('labels')} limit 1`
  const found = await prepared(db, withWrites([dayCountsWrite(db, counts)], labels))
  if (found.length > 0) await addMachineCounts(db, counts)
}

/** The half of that which only a company with labels needs. */
export async function addMachineCounts(
  db: CompanyDb,
  counts: readonly QuarterCount[],
): Promise<void> {
  const ofMachines = counts.filter(({ client }) => client !== undefined)
  if (ofMachines.length === 0) return
  const relation = sql`(
    select * from json_to_recordset(${JSON.stringify(ofMachines)}::json)
      as added (collector_id uuid, client inet, series text, quarter int, events int)
  )`
  await addLabelCounts(db, relation)
}

/** The half that every company needs. */
export function dayCountsWrite(
  db: CompanyDb,
  counts: readonly QuarterCount[],
  when = ALWAYS,
): Write {
  const rows = new Map<string, DayRow>()
  for (const { collector_id, series, quarter, events } of counts) {
    const day = dayOf(quarter)
    const key = `${collector_id} ${series} ${day}`
    let row = rows.get(key)
    if (!row) {
      row = { collector_id, series, day, quarters: Array<number>(QUARTERS_A_DAY).fill(0) }
      rows.set(key, row)
    }
    const position = quarter - day * QUARTERS_A_DAY
    row.quarters[position] = (row.quarters[position] ?? 0) + events
  }
  const days = [...rows.values()].map(({ quarters, ...row }) => {
    let total = 0
    // As an array's text, which the database reads faster than a JSON array.
    return { ...row, running: `{${quarters.map((events) => (total += events)).join()}}` }
  })

  return sql`
    insert into day_counts as stored (company_id, day, collector_id, series, running)
    select ${db.companyId}::int, day, collector_id, series, running
    from json_to_recordset(${JSON.stringify(days)}::json)
      as added (day int, collector_id uuid, series text, running bigint[])
    where ${when}
    on conflict (company_id, day, collector_id, series) do update set running = ${SUMMED_RUNNING}
  `
}

/** Takes removed contacts out. A day that is left with none, or that retention had taken, has no row. */
export async function subtractDayCounts(
  db: CompanyDb,
  counts: readonly QuarterCount[],
): Promise<void> {
  if (counts.length === 0) return
  await addDayCounts(
    db,
    counts.map((count) => ({ ...count, events: -count.events })),
  )
  const days = [...new Set(counts.map(({ quarter }) => dayOf(quarter)))]
  for (const table of ['day_counts', 'label_counts']) {
    await sql`
      delete from ${sql.table(table)}
      where ${db.owns(table)} and day = any(${days}::int[]) and series <> 'All'
        and running[${sql.lit(QUARTERS_A_DAY)}] <= 0
    `.execute(db)
  }
}
