import { sql } from 'kysely'
import {
  getSsoSettings,
  removeIdentityProvider,
  requireSso,
  saveIdentityProvider,
  saveOpenIdProvider,
  type SsoSettings,
} from '../../../../src/contract/api/sso-settings.ts'
import { getSsoMetadata } from '../../../../src/contract/api/sso-sign-in.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { Call } from '../../platform/http/call.ts'
import { notFound, Refusal } from '../../platform/http/refusal.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { route, type SignedIn } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import { setHolder } from '../offboarding/holders.ts'
import { enforceSso } from './enforce.ts'
import { checkOpenIdProvider } from './openid-input.ts'
import { presentSettings } from './present.ts'
import { checkProvider } from './provider-input.ts'
import { serviceProvider } from './service-provider.ts'
import type { ProviderRow } from './tables.ts'

const UNTRIED = { last_success_at: null, last_failure: null, last_failure_at: null }
const DISCOVERIES = { name: 'sso-discovery', minutes: 15, perAccount: 100, perAddress: 1000 }

async function save(
  call: Call & SignedIn,
  given: Pick<ProviderRow, 'entity_id' | 'sign_in_url' | 'certificates' | 'openid'>,
): Promise<SsoSettings> {
  const provider = { ...given, ...UNTRIED }
  await call.db.inTransaction(async (db) => {
    await setHolder(db, call, 'identity_provider')
    await db
      .insertInto('sso_providers')
      .values({ company_id: call.company.id, ...provider })
      .onConflict((conflict) => conflict.column('company_id').doUpdateSet(provider))
      .execute()
  })
  await audit(call, 'sso_provider_saved', { entity_id: provider.entity_id })
  return presentSettings(call)
}

export const providerRoutes = [
  route(getSsoSettings, { access: 'owner' }, presentSettings),

  route(saveIdentityProvider, { access: 'owner' }, (call) =>
    save(call, { ...checkProvider(call.body), openid: null }),
  ),

  route(saveOpenIdProvider, { access: 'owner' }, async (call) => {
    await limit(call, DISCOVERIES, call.company.id)
    const openid = await checkOpenIdProvider(call.services, call.db, call.body)
    const { issuer: entity_id, authorization_endpoint: sign_in_url } = openid.server
    return save(call, { entity_id, sign_in_url, certificates: [], openid })
  }),

  route(removeIdentityProvider, { access: 'owner' }, async (call) => {
    const removed = await call.db
      .deleteFrom('sso_providers')
      .returning('entity_id')
      .executeTakeFirst()
    if (removed) await audit(call, 'sso_provider_removed', removed)
    return presentSettings(call)
  }),

  route(requireSso, { access: 'owner' }, async (call) => {
    const { required } = call.body
    const before = await presentSettings(call)
    const changed = await call.db
      .updateTable('sso_providers')
      .set({ required })
      .$if(required, (query) =>
        query.where(sql<boolean>`(required or last_success_at is not null)`),
      )
      .returning('required')
      .executeTakeFirst()
    if (changed?.required && !before.identity_provider?.required) {
      await enforceSso(call.services, call.company.id, { except: call.caller.jti })
    }
    if (changed) await audit(call, required ? 'sso_required' : 'sso_made_optional')
    else if (required) {
      const reason = msg(
        'Sign in through the identity provider once first, so nobody is locked out',
      )
      throw new Refusal(409, 'sso_untried', reason)
    }
    return presentSettings(call)
  }),

  // It needs no provider, since one is set up from it.
  route(getSsoMetadata, { access: 'public', anyOrigin: true, status: 200 }, async (call) => {
    const { uuid } = await call.services.db
      .selectFrom('companies')
      .select('uuid')
      .where(sql<boolean>`uuid::text = ${call.params.tenant}`)
      .executeTakeFirstOrThrow(notFound)
    const { metadataOf } = await import('./saml.ts')
    await call.reply
      .type('application/samlmetadata+xml')
      .send(metadataOf(serviceProvider(call.services, uuid)))
  }),
]
