import { sql, type RawBuilder } from 'kysely'
import { MOST_DEPARTURES, type Handover } from '../../../../src/contract/api/departures.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import { notFound } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import type { SignedIn } from '../access/route.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { auditBoth } from '../providers/audit-both.ts'
import { checkCustomerLimit } from '../providers/limits.ts'
import { removeSupervision } from '../providers/remove-supervision.ts'

export type HandoverRow = Omit<Handover, 'expires_at'> & {
  provider_id: number
  successor_id: number | null
  expires_at: Date
}

// Conditions on `handovers`.

export const offeredBy = (providerId: number): RawBuilder<boolean> =>
  sql`provider_id = ${providerId}`

export const offeredTo = (providerId: number): RawBuilder<boolean> => sql`
  provider_id <> ${providerId} and handovers.company_id <> ${providerId}
  and coalesce(successor_id = ${providerId}, email in (
    select email from ${tableAcrossCompanies('users')}
    where company_id = ${providerId} and role = 'customer_manager'
  ))`

export const awaitingConsentOf = (companyId: number): RawBuilder<boolean> =>
  sql`handovers.company_id = ${companyId} and successor_id is not null`

export async function findHandovers(
  { db, clock }: Services,
  which: RawBuilder<boolean>,
): Promise<HandoverRow[]> {
  const { rows } = await sql<HandoverRow>`
    select handovers.id, email, expires_at, provider_id, successor_id, customer.id as customer_id,
      customer.name as customer_name, provider.name as provider_name, successor.name as successor_name
    from ${tableAcrossCompanies('handovers')}
    join companies as customer on customer.id = handovers.company_id
    join companies as provider on provider.id = provider_id
    left join companies as successor on successor.id = successor_id
    where expires_at > ${clock.now()} and (${which}) order by handovers.id limit ${MOST_DEPARTURES}
  `.execute(db)
  return rows
}

export async function findHandover(
  services: Services,
  id: number,
  which: RawBuilder<boolean>,
): Promise<HandoverRow> {
  const [row] = await findHandovers(services, sql`handovers.id = ${id} and (${which})`)
  if (!row) throw notFound()
  return row
}

export function presentHandover(row: HandoverRow): Handover {
  const { id, customer_id, customer_name, provider_name, email, successor_name } = row
  const expires_at = row.expires_at.toISOString()
  return { id, customer_id, customer_name, provider_name, email, successor_name, expires_at }
}

/** Refuses with 404 if it was withdrawn or replaced meanwhile. */
export async function removeHandover(db: CompanyDb, id: number): Promise<void> {
  await db
    .deleteFrom('handovers')
    .where('id', '=', id)
    .returning('id')
    .executeTakeFirstOrThrow(notFound)
}

/** One transaction ends the old supervision and begins the new, so the customer always has one. */
export async function completeHandover(
  call: Call & SignedIn,
  handover: HandoverRow,
  successor: { id: number; name: string },
  check?: (transaction: CompanyDb) => Promise<void>,
): Promise<void> {
  const { services } = call
  const customer = { id: handover.customer_id, name: handover.customer_name }
  const provider = { id: handover.provider_id, name: handover.provider_name }
  await removeSupervision(call, { provider, customer }, async (db) => {
    await removeHandover(db, handover.id)
    await check?.(db)
    await checkCustomerLimit(db, successor.id)
    await db
      .insertInto('supervisions')
      .values({
        company_id: customer.id,
        manager_company_id: successor.id,
        created_at: services.clock.now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute()
    const source = { ...call, services: { ...services, db } }
    await auditBoth(source, 'handover_completed', { provider: successor, customer })
  })
  services.live.publish(successor.id, ['company'])
}
