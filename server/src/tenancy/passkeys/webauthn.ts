// The library is slow to load, so this file is imported only when a passkey is made or used.
import {
  generateRegistrationOptions,
  verifyAuthenticationResponse,
  verifyRegistrationResponse,
} from '@simplewebauthn/server'
import { decodeAttestationObject } from '@simplewebauthn/server/helpers'
import type {
  Assertion,
  Attestation,
  CreationOptions,
} from '../../../../src/contract/api/passkeys.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import type { UserRow } from '../sessions/tables.ts'
import { challengeIn } from './challenges.ts'
import type { RelyingParty } from './relying-party.ts'
import type { PasskeyRow } from './tables.ts'

interface Offer {
  party: RelyingParty
  brand: string
  user: UserRow
  challenge: Uint8Array<ArrayBuffer>
  /** The ids of the person's passkeys here, so that a device does not make a second. */
  existing: string[]
}

export function creationOptions(offer: Offer): Promise<CreationOptions> {
  const { party, brand, user, challenge, existing } = offer
  // A device replaces a passkey that has the same host name and handle, even another server's.
  const handle = hashSecret(`${party.origin} ${user.id} ${user.created_at.toISOString()}`)
  return generateRegistrationOptions({
    rpID: party.id,
    rpName: brand,
    userID: new Uint8Array(Buffer.from(handle, 'hex')),
    userName: user.email,
    userDisplayName: user.name,
    challenge,
    timeout: 5 * 60_000,
    excludeCredentials: existing.map((id) => ({ id })),
    // The device's PIN or biometric is what makes a passkey two factors.
    authenticatorSelection: { residentKey: 'required', userVerification: 'required' },
  })
}

/**
 * No attestation is asked for, so a browser sends no certificate. The library would fetch the
 * revocation lists that one names, from any address and past the outbound rule.
 */
function hasNoCertificates({ response }: Attestation): boolean {
  try {
    const bytes = new Uint8Array(Buffer.from(response.attestationObject, 'base64url'))
    const attestation = decodeAttestationObject(bytes)
    const format = attestation.get('fmt')
    return format === 'none' || (format === 'packed' && !attestation.get('attStmt').get('x5c'))
  } catch {
    return false
  }
}

/** The caller has spent the challenge. Nothing if the credential is not sound. */
export async function readAttestation(
  party: RelyingParty,
  credential: Attestation,
): Promise<{ credential_id: string; public_key: string; counter: number } | undefined> {
  if (!hasNoCertificates(credential)) return undefined
  const result = await verifyRegistrationResponse({
    response: { ...credential, clientExtensionResults: {} },
    expectedChallenge: challengeIn(credential.response.clientDataJSON),
    expectedOrigin: party.origin,
    expectedRPID: party.id,
    requireUserVerification: true,
  }).catch(() => undefined)
  if (!result?.verified) return undefined
  const { id, publicKey, counter } = result.registrationInfo.credential
  return { credential_id: id, public_key: Buffer.from(publicKey).toString('base64url'), counter }
}

/** The caller has spent the challenge. Resolves to the new counter, if the signature is sound. */
export async function readAssertion(
  party: RelyingParty,
  passkey: PasskeyRow,
  credential: Assertion,
): Promise<number | undefined> {
  const result = await verifyAuthenticationResponse({
    response: { ...credential, clientExtensionResults: {} },
    credential: {
      id: passkey.credential_id,
      publicKey: new Uint8Array(Buffer.from(passkey.public_key, 'base64url')),
      counter: Number(passkey.counter),
    },
    expectedChallenge: challengeIn(credential.response.clientDataJSON),
    expectedOrigin: passkey.origin,
    expectedRPID: party.id,
    requireUserVerification: true,
  }).catch(() => undefined)
  return result?.verified ? result.authenticationInfo.newCounter : undefined
}
