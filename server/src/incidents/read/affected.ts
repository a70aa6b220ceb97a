import { sql, type RawBuilder } from 'kysely'
import type { TimeRange } from '../../../../src/contract/rules/buckets.ts'
import { readInKeyOrder } from '../../platform/database/key-order.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { labelFilter } from '../../traffic/labels/membership.ts'
import { dayOf, quarterOf } from '../../traffic/store/quarters.ts'
import { eventsInQuarters } from '../store/finding-days.ts'
import { isOfThreat } from './allowed.ts'
import { requireEndpoints, type Reader } from './reader.ts'
import { ROWS_PER_STEP } from './slices.ts'

interface EndpointTotal {
  machine_id: string
  /** One of its addresses in the range. */
  client: string
  client_name: string | null
  collector_id: string | null
  contacts: number
}

interface AdversaryTotal {
  adversary: string
  sample: boolean
  contacts: number
}

/** In no order. */
export interface Affected {
  endpoints: EndpointTotal[]
  adversaries: AdversaryTotal[]
}

/** Each is a condition that leaves a step's worth of the rows of `finding_days`. */
async function* stepsOfDays(
  db: CompanyDb,
  first: number,
  end: number,
): AsyncGenerator<RawBuilder<unknown>> {
  let rest = sql`day >= ${first} and day < ${end}`
  for (;;) {
    const [last] = await readInKeyOrder(
      db,
      sql<{ day: number; adversary: string }>`
        select day, adversary from ${db.table('finding_days')} where ${rest}
        order by day, adversary offset ${ROWS_PER_STEP} limit 1
      `,
    )
    if (!last) return yield rest
    const key = sql`(${last.day}, ${last.adversary})`
    yield sql`${rest} and day <= ${last.day} and (day, adversary) <= ${key}`
    rest = sql`day >= ${last.day} and day < ${end} and (day, adversary) > ${key}`
  }
}

/** The contacts of each machine and each adversary in a range of whole quarter hours. */
export async function readAffected(
  reader: Reader,
  range: TimeRange,
  labels: readonly string[],
): Promise<Affected> {
  const { db } = reader
  if (labels.length > 0) requireEndpoints(reader)
  const labelled = labels.length > 0 ? await labelFilter(db, labels) : sql`true`
  const [first, end] = [quarterOf(range.from), quarterOf(range.to)]
  const endpoints = new Map<string, EndpointTotal>()
  const adversaries = new Map<string, AdversaryTotal>()
  for await (const step of stepsOfDays(db, dayOf(first), dayOf(end - 1) + 1)) {
    // One JSON value crosses from the database far faster than thousands of rows.
    const { rows } = await sql<{ [Name in keyof Affected]: Affected[Name] | null }>`
      with found as materialized (
        select machine_id, client, client_name, collector_id, adversary, sample, ${eventsInQuarters(first, end)} as events
        from ${db.table('finding_days')} where ${step} and ${labelled} and ${isOfThreat(db)}
      )
      select (select json_agg(total) from (
        select machine_id, max(client) as client, max(client_name collate "C") as client_name,
          max(collector_id::text collate "C") as collector_id, sum(events) as contacts
        from found where events is not null and machine_id is not null group by machine_id
      ) as total) as endpoints, (select json_agg(total) from (
        select adversary, sample, sum(events) as contacts from found
        where events is not null group by adversary, sample
      ) as total) as adversaries
    `.execute(db)
    for (const total of rows[0]?.endpoints ?? []) {
      const held = endpoints.get(total.machine_id)
      total.contacts += held?.contacts ?? 0
      total.client_name ??= held?.client_name ?? null
      endpoints.set(total.machine_id, total)
    }
    for (const total of rows[0]?.adversaries ?? []) {
      const key = `${total.sample} ${total.adversary}`
      total.contacts += adversaries.get(key)?.contacts ?? 0
      adversaries.set(key, total)
    }
  }
  return { endpoints: [...endpoints.values()], adversaries: [...adversaries.values()] }
}
