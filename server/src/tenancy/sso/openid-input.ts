import { array, boolean, is, mask, object, optional, refine, type } from 'superstruct'
import { text } from '../../../../src/contract/api/shapes.ts'
import type { OpenIdInput } from '../../../../src/contract/api/sso-settings.ts'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { checkFields, Refusal } from '../../platform/http/refusal.ts'
import { seal } from '../../platform/secrets/sealing.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { isSignInUrl } from './provider-input.ts'
import type { OpenIdClient } from './tables.ts'

const MAX_LENGTH = 1024

const url = refine(text(2000), 'url', isSignInUrl)
const SERVER = {
  issuer: url,
  authorization_endpoint: url,
  token_endpoint: url,
  jwks_uri: url,
  userinfo_endpoint: optional(url),
  token_endpoint_auth_methods_supported: optional(array(text(100))),
  id_token_signing_alg_values_supported: optional(array(text(100))),
  authorization_response_iss_parameter_supported: optional(boolean()),
}

const NO_DOCUMENT = msg('No OpenID Connect discovery document for this issuer was found there')
const SHARED_ISSUER = msg('Use the issuer of your own tenant, with its ID, and not a shared one')

/** People paste the discovery document's address as often as the issuer's. */
const bare = (issuer: string): string =>
  issuer.trim().replace(/\/(\.well-known\/openid-configuration)?$/, '')

function unusable(reason: Message): Refusal {
  return new Refusal(422, 'invalid', reason, { issuer: [reason] })
}

async function readServer(
  services: Services,
  issuer: string,
  clientId: string,
): Promise<OpenIdClient['server']> {
  const { discover, outboundFailureIn } = await import('./openid.ts')
  const document = `${issuer}/.well-known/openid-configuration`
  const found = await discover(services, document, clientId).catch((error: unknown) => {
    throw unusable(outboundFailureIn(error)?.reason ?? NO_DOCUMENT)
  })
  // Entra ID's "common" and "organizations" stand for every tenant, a stranger's included.
  if (found.issuer.includes('{tenantid}')) throw unusable(SHARED_ISSUER)
  if (bare(found.issuer) !== issuer) {
    const named = found.issuer.slice(0, 200)
    throw unusable(msg('The provider calls its issuer {issuer}. Enter that', { issuer: named }))
  }
  if (!is(found, type(SERVER))) {
    throw unusable(msg('The provider must have https addresses for sign-in, tokens and keys'))
  }
  return mask({ ...found }, object(SERVER))
}

/** Reads the issuer's discovery document. Refuses with 422. */
export async function checkOpenIdProvider(
  services: Services,
  db: CompanyDb,
  input: OpenIdInput,
): Promise<OpenIdClient> {
  const issuer = bare(input.issuer)
  const client_id = input.client_id.trim()
  const secret = input.client_secret?.trim() ?? ''
  const saved = (await db.selectFrom('sso_providers').select('openid').executeTakeFirst())?.openid
  // Another issuer must never be sent the saved secret.
  const kept = !secret && saved?.client_id === client_id && bare(saved.server.issuer) === issuer
  const fits = (value: string): Message | undefined =>
    value && value.length <= MAX_LENGTH ? undefined : msg('Please enter 1 to 1,024 characters')
  checkFields({
    issuer:
      isSignInUrl(issuer) && !/[?#@]/.test(issuer)
        ? undefined
        : msg('The issuer must be an https address with no query'),
    client_id: fits(client_id),
    client_secret: kept ? undefined : fits(secret),
  })
  const server = await readServer(services, issuer, client_id)
  const { secretPurpose } = await import('./openid.ts')
  const sealed_secret = kept
    ? saved.sealed_secret
    : seal(services, secretPurpose(db.companyId), secret)
  return { client_id, sealed_secret, server }
}
