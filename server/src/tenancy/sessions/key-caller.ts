import { acrossCompanies } from '../../platform/database/across-companies.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import type { Services } from '../../platform/services/services.ts'
import { MANAGER_GRANTS, type Caller } from './caller.ts'
import { LAST_USE_STEP_MS } from './find-caller.ts'

export const API_KEY_PREFIX = 'sonde_key_'

/** Reads an API key, which can do no more than its maker still can, and notes that it was used. */
export async function findKeyCaller(services: Services, key: string): Promise<Caller | undefined> {
  const db = acrossCompanies(services.db)
  const hash = hashSecret(key)
  const row = await db
    .selectFrom('api_keys')
    .innerJoin('users', 'users.id', 'api_keys.user_id')
    .innerJoin('companies', 'companies.id', 'api_keys.company_id')
    .selectAll('companies')
    .select(['api_keys.id as keyId', 'api_keys.name as keyName', 'user_id as userId', 'role'])
    .select(['scopes', 'reaches_customers as isProviders', 'last_used_at as lastUse'])
    .where('hash', '=', hash)
    .executeTakeFirst()
  if (!row) return undefined
  const { keyId, keyName, userId, role, scopes, isProviders, lastUse, ...home } = row
  if (role === 'user' || (isProviders && role !== 'customer_manager')) return undefined

  const now = services.clock.now()
  if (!lastUse || now.getTime() - lastUse.getTime() >= LAST_USE_STEP_MS) {
    await db.updateTable('api_keys').set({ last_used_at: now }).where('hash', '=', hash).execute()
  }
  return {
    userId,
    role: isProviders ? 'customer_manager' : 'admin',
    label: `${keyName} (API key …${key.slice(-4)})`,
    home,
    rights: 'admin',
    grants: isProviders ? MANAGER_GRANTS : [],
    scopes,
    origins: [],
    jti: `key ${keyId}`,
    keepLogin: false,
    tokenExpiresAt: now,
  }
}
