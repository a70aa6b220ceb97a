import { X509Certificate } from 'node:crypto'
import type { IdentityProvider, SsoSettings } from '../../../../src/contract/api/sso-settings.ts'
import type { Call } from '../../platform/http/call.ts'
import type { SignedIn } from '../access/route.ts'
import { proofRecord } from './domain-proof.ts'
import { FAULTS } from './faults.ts'
import { relyingParty, serviceProvider } from './service-provider.ts'
import type { ProviderRow } from './tables.ts'

function presentCertificate(pem: string): IdentityProvider['certificates'][number] {
  const { subject = '', validTo } = new X509Certificate(pem)
  const name = /^CN=(.*)$/m.exec(subject)?.[1] ?? subject
  return { pem, subject: name, expires_at: new Date(validTo).toISOString() }
}

function presentProvider(row: ProviderRow, translate: Call['translate']): IdentityProvider {
  const { last_failure: fault, last_failure_at: at } = row
  return {
    protocol: row.openid ? 'oidc' : 'saml',
    entity_id: row.entity_id,
    client_id: row.openid?.client_id ?? null,
    sign_in_url: row.sign_in_url,
    certificates: row.certificates.map(presentCertificate),
    required: row.required,
    last_success_at: row.last_success_at?.toISOString() ?? null,
    last_failure: fault && at && { at: at.toISOString(), reason: translate(FAULTS[fault].reason) },
  }
}

export async function presentSettings(call: Call & SignedIn): Promise<SsoSettings> {
  const { services, db, company, translate } = call
  const provider = await db.selectFrom('sso_providers').selectAll().executeTakeFirst()
  const domains = await db.selectFrom('sso_domains').selectAll().orderBy('domain').execute()
  return {
    service_provider: serviceProvider(services, company.uuid),
    relying_party: relyingParty(services, company.uuid),
    identity_provider: provider ? presentProvider(provider, translate) : null,
    domains: domains.map((row) => ({
      name: row.domain,
      verified: row.verified_at !== null,
      record: proofRecord(row),
    })),
  }
}
