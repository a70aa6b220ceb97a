import { sql } from 'kysely'
import type { OffboardingItem } from '../../../../src/contract/api/offboarding.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import { audit, type AuditSource } from '../audit/audit.ts'
import { forCompany } from '../companies/company-db.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import { findAffected, presentAffected } from './affected.ts'
import { forgetHolders, HAS_LOST_ACCESS, lockHolders } from './holders.ts'
import { report } from './report.ts'

/**
 * Ends what was set up or seen by anyone who has lost their access to the company, and reports it.
 * Call it in the transaction that takes the access away, and `announceOffboarding` after that.
 */
export async function offboard(
  source: AuditSource & { services: Services },
  { party, also = [] }: { party?: string; also?: OffboardingItem[] } = {},
): Promise<OffboardingItem[]> {
  const { services, company } = source
  const db = forCompany(services.db, company.id)
  const kinds = services.hooks.offboardingKinds
  await lockHolders(db)
  const affected = await findAffected(services, db, HAS_LOST_ACCESS)
  const gone = await db
    .deleteFrom('holders')
    .where(HAS_LOST_ACCESS)
    .returning(['kind', 'item', 'name'])
    .execute()
  const involved = gone.filter((row) =>
    affected.some(
      ({ kind, items }) => (kinds[kind].heldAs ?? kind) === row.kind && items.includes(row.item),
    ),
  )
  party ??= [...new Set(involved.map(({ name }) => name))].sort().join(', ')

  for (const { kind, items, names } of affected) {
    const { ending } = kinds[kind]
    if (!ending) continue
    await ending.run(db, items, services)
    await forgetHolders(db, kind, items)
    await audit(source, ending.action, { name: names, access_ended_for: party })
  }
  const items = [...affected.map(presentAffected), ...also]
  if (items.length > 0) await report(db, source, party, items)
  return items
}

export function announceOffboarding({ live }: Services, companyId: number): void {
  const topics = ['company', 'users', 'webhooks', 'collectors', 'spambox', 'intel'] as const
  live.publish(companyId, [...topics, 'audit'])
}

interface Cause {
  actor: string
  actorCompany?: string
  /** Only this company's people have lost anything. */
  providerId?: number
}

/** For every company, one at a time: after a change of roles, an upgrade or a crash. */
export async function offboardEverywhere(
  services: Services,
  { providerId, ...actor }: Cause = { actor: 'operator' },
): Promise<number> {
  const isTheirs = sql<boolean>`${providerId} in (company_id, provider_id)`
  const companies = await acrossCompanies(services.db)
    .selectFrom('holders')
    .select('company_id as id')
    .distinct()
    .$if(providerId !== undefined, (query) => query.where(isTheirs))
    .where(HAS_LOST_ACCESS)
    .execute()
  let changed = 0
  for (const company of companies) {
    const items = await services.db
      .transaction()
      .execute((db) => offboard({ services: { ...services, db }, company, ...actor }))
    if (items.length === 0) continue
    if (items.some(({ kind }) => kind === 'partner_key')) {
      await endSessions(services, { managerCompanyId: company.id })
    }
    announceOffboarding(services, company.id)
    changed++
  }
  return changed
}
