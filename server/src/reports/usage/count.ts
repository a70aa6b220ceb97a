import { sql, type RawBuilder } from 'kysely'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { measureUsage } from '../../pipeline/subscriptions/measure.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import type { Usage } from './tables.ts'

/** An appliance that was cut off has this long to deliver a month's last events. */
const SETTLES_AFTER = 2 * DAY

interface Outdated extends Pick<
  Usage,
  'company_id' | 'customer_uuid' | 'supervised_since' | 'name' | 'external_id' | 'received'
> {
  customer_id: number
  created_at: Date
  counted_at: Date | null
}

export const monthOf = (time: number | Date): string => new Date(time).toISOString().slice(0, 7)

function boundsOf(month: string): { from: number; to: number } {
  const first = new Date(`${month}-01`)
  return { from: first.getTime(), to: Date.UTC(first.getUTCFullYear(), first.getUTCMonth() + 1) }
}

function isSettled({ clock }: Services, month: string): boolean {
  return clock.now().getTime() >= boundsOf(month).to + SETTLES_AFTER
}

/** The longest uncounted first. `which` is over `supervisions` and `usage`. */
async function findOutdated(
  services: Services,
  month: string,
  which: RawBuilder<unknown>,
): Promise<Outdated[]> {
  const { rows } = await sql<Outdated>`
    select manager_company_id as company_id, companies.id as customer_id, uuid as customer_uuid,
      supervisions.created_at as supervised_since, companies.created_at, companies.name,
      supervisions.external_id, sent.received, counted_at
    from ${tableAcrossCompanies('supervisions')}
    join companies on companies.id = supervisions.company_id
    left join ${tableAcrossCompanies('customer_usage', 'usage')}
      on (usage.company_id, month, customer_uuid, supervised_since)
        = (manager_company_id, ${month}, uuid, supervisions.created_at)
    cross join lateral (
      select coalesce(sum(events), 0)::bigint as received from ${tableAcrossCompanies('collectors')}
      where company_id = companies.id and kind not in ('upload', 'sample')
    ) as sent
    where supervisions.created_at < ${new Date(boundsOf(month).to)} and settled is not true and (${which})
      and (${isSettled(services, month)} or sent.received is distinct from usage.received)
    order by counted_at nulls first
  `.execute(services.db)
  return rows
}

async function count(services: Services, month: string, outdated: Outdated): Promise<void> {
  const { customer_id, created_at, ...row } = outdated
  const { from, to } = boundsOf(month)
  // What a company sent before this provider took it on is not the provider's to bill.
  const start =
    row.supervised_since > created_at ? Math.max(from, row.supervised_since.getTime()) : from
  const state = { counted_at: services.clock.now(), settled: isSettled(services, month) }
  const { machines, events } =
    row.received > 0
      ? await measureUsage(services, forCompany(services.db, customer_id), start, to)
      : { machines: 0, events: 0 }
  await forCompany(services.db, row.company_id)
    .insertInto('customer_usage')
    .values({ ...row, ...state, month, machines, events })
    .onConflict((conflict) =>
      conflict.columns(['company_id', 'month', 'customer_uuid', 'supervised_since']).doUpdateSet({
        ...state,
        name: row.name,
        external_id: row.external_id,
        received: row.received,
        // Erasing a collector takes back nothing that was used.
        machines: sql`greatest(customer_usage.machines, excluded.machines)`,
        events: sql`greatest(customer_usage.events, excluded.events)`,
      }),
    )
    .execute()
}

/** Brings a provider's month up to date, as far as time allows. The rest keep their daily count. */
export async function countForProvider(
  services: Services,
  providerId: number,
  month: string,
  signal: AbortSignal,
): Promise<void> {
  const deadline = performance.now() + 10_000
  for (const row of await findOutdated(services, month, sql`manager_company_id = ${providerId}`)) {
    if (signal.aborted || (row.counted_at && performance.now() > deadline)) return
    await count(services, month, row)
  }
}

/** One customer's damaged file must hold up neither the others nor its own departure. */
async function countRecentMonths(
  services: Services,
  which: RawBuilder<unknown>,
  signal?: AbortSignal,
): Promise<void> {
  const current = monthOf(services.clock.now())
  for (const month of [monthOf(boundsOf(current).from - 1), current]) {
    for (const row of await findOutdated(services, month, which)) {
      if (signal?.aborted) return
      await count(services, month, row).catch((error: unknown) =>
        services.log.error(`The usage of company ${row.customer_id} was not counted`, error),
      )
    }
  }
}

export function countBeforeLeaving(services: Services, customerId: number): Promise<void> {
  return countRecentMonths(services, sql`supervisions.company_id = ${customerId}`)
}

/** Each customer at most once a day, and only if it has sent something. */
export function countDaily(services: Services, signal?: AbortSignal): Promise<void> {
  const yesterday = new Date(services.clock.now().getTime() - DAY)
  return countRecentMonths(services, sql`counted_at is null or counted_at <= ${yesterday}`, signal)
}
