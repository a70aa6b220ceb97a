import { sql } from 'kysely'
import { acrossCompanies, tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import { PREPARED } from '../../platform/database/prepared.ts'
import type { Services } from '../../platform/services/services.ts'
import { MANAGER_GRANTS, type Caller, type Grant } from './caller.ts'

export const LAST_USE_STEP_MS = 60_000

/** Over `users`. Like the partner key, they hold only while the provider has a customer manager. */
const GRANTS = sql<Grant[] | null>`(
  select json_agg(json_build_object('group_id', group_id, 'role', held.role))
  from ${tableAcrossCompanies('technician_roles', 'held')}
  where held.user_id = users.id and exists (
    select from ${tableAcrossCompanies('users', 'manager')}
    where manager.company_id = held.company_id and manager.role = 'customer_manager'
  )
)`

const IS_OPERATOR = sql<boolean>`users.id in (select user_id from ${tableAcrossCompanies('operator_account')})`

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
    .select(['embedded', 'sessions.expires_at as expiry', GRANTS.as('grants')])
    .select(IS_OPERATOR.as('isOperator'))
    .where('sessions.jti', '=', jti)
    .where('sessions.expires_at', '>', now)
    .modifyEnd(PREPARED)
    .executeTakeFirst()
  if (!row) return undefined
  const { userId, role, email, kind, keepLogin, lastUse, embedded, expiry, ...rest } = row
  const {
    grants,
    isOperator,
    technician,
    read_only: readOnly,
    ownId,
    ownName,
    ownOrigins,
    ...home
  } = rest

  if (now.getTime() - lastUse.getTime() >= LAST_USE_STEP_MS) {
    await db.updateTable('sessions').set({ last_used_at: now }).where('jti', '=', jti).execute()
  }

  const tokenExpiresAt = expiry < tokenExpiry ? expiry : tokenExpiry
  const session = { userId, jti, keepLogin, home, tokenExpiresAt }
  if (kind === 'person') {
    return {
      ...session,
      role,
      isOperator,
      label: email,
      origins: ownOrigins,
      rights: role === 'user' ? 'responder' : 'admin',
      grants: role === 'customer_manager' ? MANAGER_GRANTS : (grants ?? []),
    }
  }
  if (role !== 'customer_manager') return undefined
  const granted = readOnly ? 'read_only' : 'admin'
  // A session for all customers is at home in the provider's company, where it is no admin.
  const isForAll = home.id === ownId
  return {
    ...session,
    role: 'user',
    rights: isForAll && !readOnly ? 'responder' : granted,
    grants: isForAll ? [{ group_id: null, role: granted }] : [],
    label: technician ?? '',
    origins: [...home.allowed_origins, ...ownOrigins],
    msp: { companyId: ownId, name: ownName, readOnly, embedded },
  }
}
