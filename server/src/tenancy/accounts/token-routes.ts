import { signInWithToken } from '../../../../src/contract/api/token-entry.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import type { Services } from '../../platform/services/services.ts'
import { isOriginAllowed, originRefusal } from '../access/origins.ts'
import { companyOrigins } from '../access/return-url.ts'
import { route } from '../access/route.ts'
import { forCompany } from '../companies/company-db.ts'
import { refersTo } from '../companies/reference.ts'
import type { AuthPayload } from '../sessions/entry-tokens.ts'
import { asProvider, reachableCustomers } from '../sessions/reach.ts'
import type { MspGrant } from '../sessions/sessions.ts'
import { consumeToken, peekToken } from '../sessions/tokens.ts'
import { completeSignIn, type Entry } from './complete-sign-in.ts'

interface Offer {
  userId: number
  /** Whose pages may make the exchange, beside the operator's. */
  origins: string[]
  entry: Entry
}

async function personOffer(
  services: Services,
  token: string,
  verifier = '',
): Promise<Offer | undefined> {
  const grant = await peekToken<AuthPayload>(services, 'auth', token)
  if (!grant?.userId || !grant.companyId) return undefined
  const { verifierHash, ...entry } = grant.payload
  if (verifierHash !== undefined && verifierHash !== hashSecret(verifier)) return undefined
  const origins = await companyOrigins(forCompany(services.db, grant.companyId))
  return { userId: grant.userId, origins, entry }
}

async function mspOffer(
  services: Services,
  token: string,
  { supervised_company: expected, link }: { supervised_company?: string; link?: boolean },
): Promise<Offer | undefined> {
  const grant = await peekToken<MspGrant>(services, 'msp_auth', token)
  if (!grant?.userId) return undefined
  const { db } = services
  const msp = { ...grant.payload, embedded: grant.payload.embedded || !link }
  const provider = await db
    .selectFrom('companies')
    .selectAll()
    .where('id', '=', msp.managerCompanyId)
    .executeTakeFirstOrThrow(invalidToken)
  const [company] =
    msp.companyId === provider.id
      ? [provider]
      : await reachableCustomers(db, asProvider(provider.id), msp.companyId)
  if (!company) return undefined
  if (expected && !refersTo(expected, company)) {
    // A token for all customers opens any of them.
    const visitor = asProvider(provider.id)
    const others = company === provider ? await reachableCustomers(db, visitor, expected) : []
    if (others.length === 0) return undefined
  }
  const origins = [...company.allowed_origins, ...provider.allowed_origins]
  return { userId: grant.userId, origins, entry: { method: 'msp', msp } }
}

function invalidToken(): Refusal {
  return new Refusal(401, 'invalid_token', msg('This sign-in link has expired or was already used'))
}

/** The origin is checked here, because only the token tells whose list applies. */
export const exchangeRoute = route(
  signInWithToken,
  { access: 'public', anyOrigin: true },
  async (call) => {
    const { services, body, request } = call
    const purpose = body.msp_auth_token ? 'msp_auth' : 'auth'
    const token = body.msp_auth_token || body.auth_token || ''
    const offer =
      purpose === 'auth'
        ? await personOffer(services, token, body.verifier)
        : await mspOffer(services, token, body)
    if (!offer) {
      // Only failures count: a token cannot be guessed, and a console opens many customers at once.
      await limit(call, 'token')
      throw invalidToken()
    }
    if (!isOriginAllowed(services, request, offer)) throw originRefusal()
    const spend = async (): Promise<void> => {
      if (!(await consumeToken(services, purpose, token))) throw invalidToken()
    }
    if (offer.entry.msp) return completeSignIn(call, offer.userId, { ...offer.entry, spend })
    // A person's sign-in is counted before its session is stored.
    await spend()
    return completeSignIn(call, offer.userId, offer.entry)
  },
)
