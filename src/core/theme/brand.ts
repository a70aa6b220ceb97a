import { is } from 'superstruct'
import { brand, type Brand } from '../../contract/api/brand.ts'
import type { SessionUser } from '../runtime/session/user.ts'

/** The provider's brand that a user sees. It is checked here, so that the login need not know it. */
export function brandOf(user: SessionUser | undefined): Brand | undefined {
  const given = user && 'brand' in user.company ? user.company.brand : undefined
  return is(given, brand) ? given : undefined
}
