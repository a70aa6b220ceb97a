import { sql } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { notFound, Refusal } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { lockHolders } from '../offboarding/holders.ts'
import { announceOffboarding, offboard } from '../offboarding/offboard.ts'
import type { Caller } from '../sessions/caller.ts'
import { endSupervision } from '../sessions/end-sessions.ts'
import { auditBoth, type Parties } from './audit-both.ts'
import { dependsOn } from './dependence.ts'

declare module '../../platform/services/services.ts' {
  interface Hooks {
    /** A provider is about to lose this customer. It runs outside any transaction. */
    customerLeaving(services: Services, customerId: number): Promise<void>
    /** Carries out a deletion that is due. */
    deleteCompany(services: Services, companyId: number): Promise<void>
  }
}

/** A signed-in call is one. */
type Cause = { services: Services; ip?: string } & ({ caller: Caller } | { actor: string })

const WOULD_BE_UNREACHABLE = msg(
  'This company has no admin, so nobody could reach its data again. Invite an admin, and stop supervising once they have accepted',
)

/**
 * Refuses to leave a company that has people or data with nobody to manage them. Gives false for
 * an empty one that nobody else could enter.
 */
export async function checkReachable(db: CompanyDb, providerId: number): Promise<boolean> {
  if (!(await dependsOn(db, db.companyId, providerId))) return true
  const { rows } = await sql`
    select where exists (select from ${db.table('users')})
      or exists (select from ${db.table('collectors')} where kind <> 'sample')
      or exists (select from ${db.table('incidents')} where not sample)
  `.execute(db)
  if (rows.length > 0) throw new Refusal(409, 'no_admin', WOULD_BE_UNREACHABLE)
  return false
}

/**
 * Ends a supervision from either side, with all that the provider set up or saw there. An empty
 * company that is left with nobody is deleted. `replace` runs first in the same transaction.
 */
export async function removeSupervision(
  cause: Cause,
  parties: Parties,
  replace?: (transaction: CompanyDb) => Promise<void>,
): Promise<void> {
  const { services } = cause
  const { provider, customer } = parties
  let isAbandoned = false
  await services.hooks.customerLeaving(services, customer.id)
  const ended = await endSupervision(services, provider.id, customer.id, async (db) => {
    // Two providers that leave at once must not each count on the other.
    await lockHolders(db)
    await replace?.(db)
    isAbandoned = !(await checkReachable(db, provider.id))
    await db.deleteFrom('handovers').where('provider_id', '=', provider.id).execute()
    await db
      .deleteFrom('company_deletions')
      .where('provider_id', '=', provider.id)
      .where('begun', '=', false)
      .execute()
    const source = { ...cause, services: { ...services, db }, company: customer }
    await auditBoth(source, 'supervision_ended', parties)
    await offboard(source, { party: provider.name })
    if (!isAbandoned) return
    const due = {
      provider_id: provider.id,
      requested_by: provider.name,
      due_at: services.clock.now(),
    }
    await db
      .insertInto('company_deletions')
      .values({ company_id: customer.id, ...due })
      .onConflict((conflict) => conflict.doNothing())
      .execute()
  })
  if (!ended) throw notFound()
  services.live.publish(provider.id, ['company'])
  announceOffboarding(services, customer.id)
  if (isAbandoned) await services.hooks.deleteCompany(services, customer.id)
}
