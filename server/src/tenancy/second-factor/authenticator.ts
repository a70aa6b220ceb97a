import { Secret, TOTP } from 'otpauth'
import type { Enrolment } from '../../../../src/contract/api/second-factor.ts'
import type { Services } from '../../platform/services/services.ts'
import { seal, unseal } from '../../platform/secrets/sealing.ts'
import type { SecondFactorsTable } from './tables.ts'

const KEY_BYTES = 20
/** How many steps a phone's clock may be ahead or behind. */
const DRIFT_STEPS = 1

const purpose = (userId: number): string => `authenticator key of ${userId}`

/** With the library's defaults, the only ones that every app honours: SHA-1, 6 digits, 30 s. */
export function createKey(
  services: Services,
  user: { id: number; email: string },
  issuer: string,
): { enrolment: Enrolment; sealed: string } {
  const secret = new Secret({ size: KEY_BYTES })
  // Apps split the label at its first colon.
  const uri = new TOTP({
    issuer: issuer.replaceAll(':', ' '),
    label: user.email,
    secret,
  }).toString()
  const key = secret.base32
  return { enrolment: { key, uri }, sealed: seal(services, purpose(user.id), key) }
}

/** The time step that `code` belongs to, if it is right at about this time. */
export function stepOf(
  services: Services,
  { user_id, sealed_key }: Pick<SecondFactorsTable, 'user_id' | 'sealed_key'>,
  code: string,
): number | undefined {
  const token = code.normalize('NFKC').replace(/[\s-]/g, '')
  if (!sealed_key || !/^\d{6}$/.test(token)) return undefined
  const key = unseal(services, purpose(user_id), sealed_key)
  if (!key) {
    services.log.warn(
      `The authenticator key of user ${user_id} cannot be read: the server's secret has changed. Their backup codes still work.`,
    )
    return undefined
  }
  const totp = new TOTP({ secret: key })
  const timestamp = services.clock.now().getTime()
  const drift = totp.validate({ token, timestamp, window: DRIFT_STEPS })
  return drift === null ? undefined : totp.counter({ timestamp }) + drift
}
