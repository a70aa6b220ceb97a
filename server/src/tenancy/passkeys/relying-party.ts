import { parseOrigin } from '../../../../src/contract/rules/origins.ts'
import { canHavePasskeys, NEEDS_HOST_NAME } from '../../../../src/contract/rules/passkeys.ts'
import type { Call } from '../../platform/http/call.ts'
import { Refusal } from '../../platform/http/refusal.ts'

export type PageCall = Pick<Call, 'services' | 'ip' | 'request'>

/**
 * Each origin is a relying party of its own, named by its whole host name. A shared id, or WebAuthn's
 * related origins, would let every partner's page ask for the passkeys of every company's people.
 */
export interface RelyingParty {
  origin: string
  id: string
}

/** The header only chooses what is expected: the origin that counts is the one the browser signs. */
export function relyingPartyOf({ services, request }: PageCall): RelyingParty {
  const page = new URL(parseOrigin(request.headers.origin ?? '') ?? services.settings.publicUrl)
  if (!canHavePasskeys(page.origin)) throw new Refusal(409, 'passkeys_unavailable', NEEDS_HOST_NAME)
  return { origin: page.origin, id: page.hostname }
}
