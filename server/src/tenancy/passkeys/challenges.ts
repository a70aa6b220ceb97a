import { CHALLENGE_LIFETIME_MS } from '../../../../src/contract/rules/passkeys.ts'
import type { Services } from '../../platform/services/services.ts'
import type { UserRow } from '../sessions/tables.ts'
import { consumeToken, issueToken } from '../sessions/tokens.ts'
import type { RelyingParty } from './relying-party.ts'

const PURPOSE = 'passkey_challenge'

/** With a user it is for making their passkey, and without one for anybody's sign-in. */
export async function issueChallenge(
  services: Services,
  { origin }: RelyingParty,
  user?: UserRow,
): Promise<Uint8Array<ArrayBuffer>> {
  const token = await issueToken(services, PURPOSE, {
    userId: user?.id,
    companyId: user?.company_id,
    payload: origin,
    lifetimeMs: CHALLENGE_LIFETIME_MS,
  })
  return new Uint8Array(Buffer.from(token, 'base64url'))
}

/** True once, for a challenge that was issued with the same arguments. */
export async function spendChallenge(
  services: Services,
  clientDataJSON: string,
  { origin }: RelyingParty,
  user?: UserRow,
): Promise<boolean> {
  const grant = await consumeToken<string>(services, PURPOSE, challengeIn(clientDataJSON))
  return grant?.payload === origin && grant.userId === (user?.id ?? null)
}

/** Empty if there is none to read. */
export function challengeIn(clientDataJSON: string): string {
  try {
    const text = Buffer.from(clientDataJSON, 'base64url').toString()
    return String((JSON.parse(text) as { challenge?: unknown }).challenge ?? '')
  } catch {
    return ''
  }
}
