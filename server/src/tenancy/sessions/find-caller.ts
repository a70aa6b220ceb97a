import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { PREPARED } from '../../platform/database/prepared.ts'
import type { Services } from '../../platform/services/services.ts'
import type { Caller } from './caller.ts'

const LAST_USE_STEP_MS = 60_000

/** Reads a session with its present role and company, and notes that it was used. */
export async function findCaller(
  services: Services,
  jti: string,
  tokenExpiry: Date,
): Promise<Caller | undefined> {
  const db = acrossCompanies(services.db)
  const now = services.clock.now()
  const row = await db
    .selectFrom('sessions')
    .innerJoin('users', 'users.id', 'sessions.user_id')
    .innerJoin('companies as own', 'own.id', 'users.company_id')
    .innerJoin('companies', (join) =>
      join.on((on) => on('companies.id', '=', on.fn.coalesce('sessions.company_id', 'own.id'))),
    )
    .select(['companies.id', 'companies.uuid', 'companies.name', 'companies.time_zone'])
    .select(['companies.billing_tier', 'companies.autopilot_status', 'companies.allowed_origins'])
    .select(['companies.sealed_collector_key', 'companies.collector_key_hash'])
    .select(['companies.provided_country', 'companies.ip_country', 'companies.created_at'])
    .select(['users.id as userId', 'users.role', 'users.email', 'sessions.kind'])
    .select(['keep_login as keepLogin', 'last_used_at as lastUse', 'technician', 'read_only'])
    .select(['own.id as ownId', 'own.name as ownName', 'own.allowed_origins as ownOrigins'])
    .select(['embedded', 'sessions.expires_at as expiry'])
    .where('sessions.jti', '=', jti)
    .where('sessions.expires_at', '>', now)
    .modifyEnd(PREPARED)
    .executeTakeFirst()
  if (!row) return undefined
  const { userId, role, email, kind, keepLogin, lastUse, embedded, expiry, ...rest } = row
  const { technician, read_only: readOnly, ownId, ownName, ownOrigins, ...home } = rest

  if (now.getTime() - lastUse.getTime() >= LAST_USE_STEP_MS) {
    await db.updateTable('sessions').set({ last_used_at: now }).where('jti', '=', jti).execute()
  }

  const tokenExpiresAt = expiry < tokenExpiry ? expiry : tokenExpiry
  const session = { userId, jti, keepLogin, home, tokenExpiresAt }
  if (kind === 'person') return { ...session, role, label: email, origins: ownOrigins }
  if (role !== 'customer_manager') return undefined
  return {
    ...session,
    role: 'user',
    label: technician ?? '',
    origins: [...home.allowed_origins, ...ownOrigins],
    msp: { companyId: ownId, name: ownName, readOnly, embedded },
  }
}
