import type { Generated, Selectable } from 'kysely'
import type { Fault } from './faults.ts'

export interface OpenIdClient {
  client_id: string
  sealed_secret: string
  /** What is used of the discovery document, as it was when the provider was saved. */
  server: {
    issuer: string
    authorization_endpoint: string
    token_endpoint: string
    jwks_uri: string
    userinfo_endpoint?: string
    token_endpoint_auth_methods_supported?: string[]
    id_token_signing_alg_values_supported?: string[]
    authorization_response_iss_parameter_supported?: boolean
  }
}

interface SsoProvidersTable {
  company_id: number
  /** Null for SAML. With it, `entity_id` is the issuer and there are no certificates. */
  openid: OpenIdClient | null
  entity_id: string
  sign_in_url: string
  /** In PEM. There are several while the provider changes its key. */
  certificates: string[]
  required: Generated<boolean>
  last_success_at: Date | null
  last_failure: Fault | null
  last_failure_at: Date | null
}

/** Any company may claim a domain, but only one can have it verified. */
interface SsoDomainsTable {
  company_id: number
  /** In lower-case ASCII. */
  domain: string
  proof: string
  verified_at: Date | null
}

/** A sign-in that has left for the identity provider. */
interface SsoRequestsTable {
  company_id: number
  id: string
  return_url: string
  verifier_hash: string | null
  keep_login: boolean
  answered: Generated<boolean>
  created_at: Date
}

export type ProviderRow = Selectable<SsoProvidersTable>
export type DomainRow = Selectable<SsoDomainsTable>
export type RequestRow = Selectable<SsoRequestsTable>

declare module '../../platform/database/tables.ts' {
  interface Tables {
    sso_providers: SsoProvidersTable
    sso_domains: SsoDomainsTable
    sso_requests: SsoRequestsTable
  }
}
