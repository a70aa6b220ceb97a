import { sql, type RawBuilder } from 'kysely'
import type { TimeRange } from '../../../../src/contract/rules/buckets.ts'
import { readInKeyOrder } from '../../platform/database/key-order.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { labelFilter } from '../../traffic/labels/membership.ts'
import { dayOf, quarterOf } from '../../traffic/store/quarters.ts'
import { eventsInQuarters } from '../store/finding-days.ts'
import { isOfThreat } from '../store/allowed.ts'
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

interface StepTotals {
  endpoints: [id: string, client: string, name: string | null, collector: string | null, number][]
  adversaries: [adversary: string, sample: boolean, contacts: number][]
}

/** JSON as text crosses from the database far faster than thousands of rows. */
async function readStep(
  db: CompanyDb,
  isWanted: RawBuilder<unknown>,
  first: number,
  end: number,
): Promise<StepTotals> {
  const { rows } = await sql<Record<keyof StepTotals, string | null>>`
    select (json_agg(json_build_array(machine_id, client, client_name, collector_id, events))
        filter (where machine_id is not null))::text as endpoints,
      (json_agg(json_build_array(adversary, sample, events))
        filter (where adversary is not null))::text as adversaries
    from (
      select machine_id, client, max(client_name collate "C") as client_name, collector_id,
        adversary, sample, sum(events) as events
      from (
        select machine_id, client, client_name, collector_id, adversary, sample,
          (${eventsInQuarters(first, end)})::float8 as events
        from ${db.table('finding_days')} where ${isWanted} and ${isOfThreat(db)} offset 0
      ) as found where events is not null
      group by grouping sets ((client, machine_id, collector_id), (adversary, sample))
      order by client
    ) as totals
  `.execute(db)
  return {
    endpoints: JSON.parse(rows[0]?.endpoints ?? '[]') as StepTotals['endpoints'],
    adversaries: JSON.parse(rows[0]?.adversaries ?? '[]') as StepTotals['adversaries'],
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
    const totals = await readStep(db, sql`${step} and ${labelled}`, first, end)
    for (const [machine_id, client, client_name, collector_id, contacts] of totals.endpoints) {
      const held = endpoints.get(machine_id)
      endpoints.set(machine_id, {
        machine_id,
        client,
        client_name: client_name ?? held?.client_name ?? null,
        collector_id: collector_id ?? held?.collector_id ?? null,
        contacts: contacts + (held?.contacts ?? 0),
      })
    }
    for (const [adversary, sample, contacts] of totals.adversaries) {
      const key = `${sample} ${adversary}`
      const held = adversaries.get(key)
      if (held) held.contacts += contacts
      else adversaries.set(key, { adversary, sample, contacts })
    }
  }
  return { endpoints: [...endpoints.values()], adversaries: [...adversaries.values()] }
}
