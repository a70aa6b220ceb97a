import { sql, type RawBuilder } from 'kysely'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import type { Services } from '../../platform/services/services.ts'
import { MANAGER_GRANTS, type Caller } from './caller.ts'
import { findCaller, LAST_USE_STEP_MS } from './find-caller.ts'

export const API_KEY_PREFIX = 'sonde_key_'

const JTI_PREFIX = 'key '

export function findKeyCaller(services: Services, key: string): Promise<Caller | undefined> {
  return readKey(services, sql`hash = ${hashSecret(key)}`)
}

/** An earlier caller as they are now, by their `jti`, unless that session or key has ended. */
export function findCallerAgain(services: Services, jti: string): Promise<Caller | undefined> {
  if (!jti.startsWith(JTI_PREFIX)) return findCaller(services, jti, services.clock.now())
  return readKey(services, sql`api_keys.id = ${Number(jti.slice(JTI_PREFIX.length))}`)
}

/** Reads an API key, which can do no more than its maker still can, and notes that it was used. */
async function readKey(
  services: Services,
  which: RawBuilder<boolean>,
): Promise<Caller | undefined> {
  const db = acrossCompanies(services.db)
  const row = await db
    .selectFrom('api_keys')
    .innerJoin('users', 'users.id', 'api_keys.user_id')
    .innerJoin('companies', 'companies.id', 'api_keys.company_id')
    .selectAll('companies')
    .select(['api_keys.id as keyId', 'api_keys.name as keyName', 'user_id as userId', 'role'])
    .select(['scopes', 'reaches_customers as isProviders', 'last_used_at as lastUse'])
    .select('last_characters as ending')
    .where(which)
    .executeTakeFirst()
  if (!row) return undefined
  const { keyId, keyName, ending, userId, role, scopes, isProviders, lastUse, ...home } = row
  if (role === 'user' || (isProviders && role !== 'customer_manager')) return undefined

  const now = services.clock.now()
  if (!lastUse || now.getTime() - lastUse.getTime() >= LAST_USE_STEP_MS) {
    await db.updateTable('api_keys').set({ last_used_at: now }).where(which).execute()
  }
  return {
    userId,
    role: isProviders ? 'customer_manager' : 'admin',
    label: `${keyName} (API key …${ending})`,
    home,
    rights: 'admin',
    grants: isProviders ? MANAGER_GRANTS : [],
    scopes,
    origins: [],
    jti: `${JTI_PREFIX}${keyId}`,
    keepLogin: false,
    tokenExpiresAt: now,
  }
}
