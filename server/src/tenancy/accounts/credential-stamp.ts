import { hashSecret } from '../../platform/secrets/sealing.ts'
import type { UserRow } from '../sessions/tables.ts'

/** Kept with each link, so that any change of the address or the password voids it. */
export function credentialStamp({ email, password_hash }: UserRow): string {
  return hashSecret(`${email} ${password_hash}`)
}
