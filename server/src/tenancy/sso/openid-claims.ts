import { validateEmail } from '../../../../src/contract/rules/validation.ts'
import type { Fault } from './faults.ts'

type Claims = Record<string, unknown>

const GOOGLE = 'https://accounts.google.com'
const ENTRA = /^https:\/\/(login\.microsoftonline\.(com|us)|sts\.windows\.net)\//

/** Some providers write a boolean claim as text. */
const is = (claim: unknown, value: boolean): boolean => String(claim) === String(value)

function isVouchedFor(issuer: string, claims: Claims): boolean {
  if (is(claims.email_verified, false) || is(claims.xms_edov, false)) return false
  // Anyone can give a personal Google account a work address, and keep it after they leave.
  if (issuer === GOOGLE) return is(claims.email_verified, true) && Boolean(claims.hd)
  // A guest's address is whatever their own tenant says it is.
  const isGuest = ENTRA.test(issuer) && claims.idp !== undefined && claims.idp !== issuer
  return !isGuest || is(claims.xms_edov, true)
}

/** The address that an issuer stands behind, or why there is none. */
export function emailOf(issuer: string, claims: Claims): { email: string } | { fault: Fault } {
  const { email } = claims
  if (typeof email !== 'string' || validateEmail(email)) return { fault: 'claim' }
  return isVouchedFor(issuer, claims) ? { email } : { fault: 'unverified' }
}
