import { sql, type RawBuilder } from 'kysely'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { dayOf, QUARTER } from '../../traffic/store/quarters.ts'
import { eventsInQuarters } from '../store/finding-days.ts'
import { findingsOfIncident, type FindingsSource } from '../store/of-incident.ts'

/** In milliseconds. `to` is exclusive, and an end that is left out is open. */
export interface Bounds {
  from?: number
  to?: number
}

export function atWithin({ from, to }: Bounds): RawBuilder<boolean> {
  return sql`${from === undefined ? sql`true` : sql`at >= ${new Date(from)}`}
    and ${to === undefined ? sql`true` : sql`at < ${new Date(to)}`}`
}

/**
 * For a row of `incidents`: its findings as a relation of (at, threat_type, events). Whole quarter
 * hours come from their totals, so its size does not grow with the contacts.
 */
export function findingTotals({ from, to }: Bounds = {}): RawBuilder<unknown> {
  const rowsOf = (table: FindingsSource, bounds: Bounds): RawBuilder<unknown> => sql`
    select at, threat_type, events from ${findingsOfIncident(table)} and ${atWithin(bounds)}
  `
  const first = from === undefined ? -Infinity : Math.ceil(from / QUARTER)
  const end = to === undefined ? Infinity : Math.floor(to / QUARTER)
  if (first >= end) return sql`(${rowsOf('findings', { from, to })})`
  const parts = [
    sql`
      select to_timestamp(quarter * ${sql.lit(QUARTER / 1000)}::float8) as at, threat_type, events
      from ${findingsOfIncident('contact_quarters')}
        and ${from === undefined ? sql`true` : sql`quarter >= ${first}`}
        and ${to === undefined ? sql`true` : sql`quarter < ${end}`}
    `,
    rowsOf('other_findings', { from, to }),
  ]
  if (from !== undefined && from < first * QUARTER) {
    parts.push(rowsOf('contacts', { from, to: first * QUARTER }))
  }
  if (to !== undefined && to > end * QUARTER) {
    parts.push(rowsOf('contacts', { from: end * QUARTER, to }))
  }
  return sql`(${sql.join(parts, sql` union all `)})`
}

/** For a row of `incidents`: its rows of `finding_days` from one day to another, both included. */
export function daysOfIncident(firstDay: number, lastDay: number): RawBuilder<unknown> {
  const dayAt = (column: RawBuilder<unknown>): RawBuilder<number> =>
    sql`floor(date_part('epoch', ${column}) / ${sql.lit(DAY / 1000)})::int`
  return sql`(
    select totals.* from generate_series(
      greatest(${firstDay}::int, ${dayAt(sql`incidents.first_at`)}),
      least(${lastDay}::int, ${dayAt(sql`incidents.last_at`)})
    ) as wanted, lateral (
      select * from ${tableAcrossCompanies('finding_days')}
      where (company_id, day, adversary, sample)
        = (incidents.company_id, wanted, incidents.adversary, incidents.sample)
      offset 0
    ) as totals
  )`
}

/** As `findingTotals`, by machine, with the columns that filters ask of one. Its size grows with machines and days. */
export function endpointTotals({ from, to }: Required<Bounds>): RawBuilder<unknown> {
  const columns = sql`machine_id, client, client_name, collector_id, threat_type`
  const rowsOf = (bounds: Bounds): RawBuilder<unknown> =>
    sql`select ${columns}, events from ${findingsOfIncident()} and ${atWithin(bounds)}`
  const [first, end] = [Math.ceil(from / QUARTER), Math.floor(to / QUARTER)]
  if (first >= end) return sql`(${rowsOf({ from, to })})`
  const parts = [
    sql`
      select ${columns}, ${eventsInQuarters(first, end)} as events
      from ${daysOfIncident(dayOf(first), dayOf(end - 1))} as days
    `,
  ]
  if (from < first * QUARTER) parts.push(rowsOf({ from, to: first * QUARTER }))
  if (to > end * QUARTER) parts.push(rowsOf({ from: end * QUARTER, to }))
  return sql`(${sql.join(parts, sql` union all `)})`
}
