import type { Selectable } from 'kysely'
import * as api from '../../../../src/contract/api/api-keys.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { KEY_SCOPES } from '../../../../src/contract/rules/key-scopes.ts'
import { validateText } from '../../../../src/contract/rules/validation.ts'
import { countRows } from '../../platform/database/count-rows.ts'
import type { Tables } from '../../platform/database/tables.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { hashSecret, randomSecret } from '../../platform/secrets/sealing.ts'
import { route, type Route } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import { lockHolders, setHolder } from '../offboarding/holders.ts'
import { API_KEY_PREFIX } from '../sessions/key-caller.ts'

const MAX_KEYS = 100

function present(row: Selectable<Tables['api_keys']>): api.ApiKey {
  const { id, name, scopes, last_characters, reaches_customers, created_by } = row
  return {
    ...{ id, name, scopes, last_characters, reaches_customers, created_by },
    created_at: row.created_at.toISOString(),
    last_used_at: row.last_used_at?.toISOString() ?? null,
  }
}

const list = route(api.listApiKeys, { access: 'staff' }, async ({ db }) => {
  const rows = await db.selectFrom('api_keys').selectAll().orderBy('id', 'desc').execute()
  return { api_keys: rows.map(present) }
})

const create = route(api.createApiKey, { access: 'staff', status: 201 }, async (call) => {
  const { services, company, caller, body } = call
  const name = body.name.trim()
  const scopes = KEY_SCOPES.filter((scope) => body.scopes.includes(scope))
  const isManager = caller.role === 'customer_manager'
  const needsManager = scopes.some((scope) => scope.startsWith('customers:')) && !isManager
  checkFields({
    name: validateText(name, msg('Name'), { max: 100 }),
    scopes: scopes.length === 0 ? msg('Choose what the key may do') : undefined,
    base: needsManager ? msg('Only a customer manager can make a key for customers') : undefined,
  })

  const key = API_KEY_PREFIX + randomSecret()
  const row = await call.db.inTransaction(async (db) => {
    await lockHolders(db)
    if ((await countRows(db.selectFrom('api_keys'))) >= MAX_KEYS) {
      checkFields({ base: msg('A company can have at most {max} API keys', { max: MAX_KEYS }) })
    }
    const made = await db
      .insertInto('api_keys')
      .values({
        company_id: company.id,
        name,
        scopes,
        hash: hashSecret(key),
        last_characters: key.slice(-4),
        reaches_customers: isManager,
        user_id: caller.userId,
        created_by: caller.label,
        created_at: services.clock.now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow()
    await setHolder(db, call, isManager ? 'provider_key' : 'api_key', made.id)
    await audit({ ...call, services: { ...services, db } }, 'api_key_created', { name, scopes })
    return made
  })
  services.live.publish(company.id, ['company'])
  return { ...present(row), key }
})

const revoke = route(api.revokeApiKey, { access: 'staff' }, async (call) => {
  const { services, db, company, params } = call
  const { name } = await db
    .deleteFrom('api_keys')
    .where('id', '=', params.id)
    .returning('name')
    .executeTakeFirstOrThrow(notFound)
  await audit(call, 'api_key_revoked', { name })
  services.live.publish(company.id, ['company'])
})

export const apiKeyRoutes: Route[] = [list, create, revoke]
