import { msg } from '../../../../src/contract/i18n/message.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import type { UserRow } from '../sessions/tables.ts'
import { mayUseProvider, normalizeDomain } from './domains.ts'

interface Scope {
  /** The one that has just been verified. Without it, every verified domain. */
  domain?: string
  /** The session that made the change. */
  except?: string
}

const domainOf = (user: UserRow): string | undefined =>
  normalizeDomain(user.email.split('@')[1] ?? '')

/** Resolves to a test of whether one of the company's users must use its provider. */
export async function readEnforcement(db: CompanyDb): Promise<(user: UserRow) => boolean> {
  const covered = await db
    .selectFrom('sso_providers')
    .innerJoin('sso_domains', 'sso_domains.company_id', 'sso_providers.company_id')
    .selectAll('sso_providers')
    .select('domain')
    .where('required', '=', true)
    .where('verified_at', 'is not', null)
    .execute()
  return (user) => covered.some((row) => row.domain === domainOf(user) && mayUseProvider(user, row))
}

/**
 * The requirement goes by mail domain, so this refuses a new address that would be a way round it.
 * Resolves to whether the address brings the person under it.
 */
export async function checkNewAddress(
  db: CompanyDb,
  user: UserRow,
  email: string,
): Promise<boolean> {
  const mustUseProvider = await readEnforcement(db)
  const [before, after] = [mustUseProvider(user), mustUseProvider({ ...user, email })]
  if (!before || after) return after && !before
  const reason = msg(
    'Your company requires single sign-on, so choose an address in one of its domains',
  )
  throw new Refusal(422, 'sso_required', reason, { email: [reason] })
}

/** Signs out those who must now use the provider, since a password's session can last for ever. */
export async function enforceSso(
  services: Services,
  companyId: number,
  { domain, except }: Scope,
): Promise<void> {
  const db = forCompany(services.db, companyId)
  const mustUseProvider = await readEnforcement(db)
  const users = await db.selectFrom('users').selectAll().execute()
  for (const user of users.filter(mustUseProvider)) {
    if (domain && domain !== domainOf(user)) continue
    await endSessions(services, { userId: user.id, except })
  }
}
