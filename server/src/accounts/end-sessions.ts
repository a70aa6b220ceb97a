import type { Services } from '../services.ts'
import { revokeTokens } from '../tokens/tokens.ts'
import type { Caller } from './caller.ts'

/** Each message is one of the `grounds` that has ceased to hold. */
export const ACCESS_ENDED_CHANNEL = 'access-ended'

const supervision = (managerCompanyId: number, companyId: number): string =>
  `${managerCompanyId} supervises ${companyId}`

/** What a caller's access to a company rests on. */
export function grounds({ jti, msp, home }: Caller, companyId: number): string[] {
  return [jti, supervision(msp?.companyId ?? home.id, companyId)]
}

type Selection =
  | { jti: string }
  /** A person's own sessions, and their unused sign-in tokens. */
  | { userId: number; except?: string }
  /** The sessions and unused tokens that an MSP's key has made. */
  | { managerCompanyId: number }
  /** Those that a manager answers for: for when they stop being one. */
  | { managerId: number }

/** Live updates end with them. Call it outside a transaction, and before deleting a user. */
export async function endSessions(services: Services, which: Selection): Promise<void> {
  const { db, bus } = services
  let query = db.deleteFrom('sessions').returning('jti')
  if ('jti' in which) {
    query = query.where('jti', '=', which.jti)
  } else if ('userId' in which) {
    await revokeTokens(services, 'auth', { userId: which.userId })
    query = query.where('user_id', '=', which.userId).where('kind', '=', 'person')
    if (which.except) query = query.where('jti', '<>', which.except)
  } else if ('managerId' in which) {
    await revokeTokens(services, 'msp_auth', { userId: which.managerId })
    query = query.where('user_id', '=', which.managerId).where('kind', '=', 'msp')
  } else {
    await revokeTokens(services, 'msp_auth', { companyId: which.managerCompanyId })
    query = query.where('manager_company_id', '=', which.managerCompanyId)
  }
  for (const { jti } of await query.execute()) bus.publish(ACCESS_ENDED_CHANNEL, jti)
}

/** Its MSP sessions go with the row, and the managers' live updates end. False if there was none. */
export async function endSupervision(
  { db, bus }: Services,
  managerCompanyId: number,
  companyId: number,
): Promise<boolean> {
  const ended = await db
    .deleteFrom('supervisions')
    .where('manager_company_id', '=', managerCompanyId)
    .where('company_id', '=', companyId)
    .returning('company_id')
    .executeTakeFirst()
  bus.publish(ACCESS_ENDED_CHANNEL, supervision(managerCompanyId, companyId))
  return ended !== undefined
}
