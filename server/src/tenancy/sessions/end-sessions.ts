import { sql, type DeleteQueryBuilder, type DeleteResult } from 'kysely'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database, Tables } from '../../platform/database/tables.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import type { Caller } from './caller.ts'
import { revokeTokens } from './tokens.ts'

/** Each message is one of the `accessKeys` that has ceased to hold. */
export const ACCESS_ENDED_CHANNEL = 'access-ended'

const supervision = (managerCompanyId: number, companyId: number): string =>
  `${managerCompanyId} supervises ${companyId}`

const technicians = (providerId: number): string => `technicians of ${providerId}`

/** Names the session, supervision and roles that a caller's access to a company depends on. */
export function accessKeys({ jti, msp, home, role, grants }: Caller, companyId: number): string[] {
  const keys = [jti, supervision(msp?.companyId ?? home.id, companyId)]
  const isTechnician = !msp && role !== 'customer_manager' && grants.length > 0
  return isTechnician ? [...keys, technicians(home.id)] : keys
}

/** After a change of roles or groups: technicians' pages subscribe again, and are checked afresh. */
export function recheckTechnicians({ bus }: Services, providerId: number): void {
  bus.publish(ACCESS_ENDED_CHANNEL, technicians(providerId))
}

function mspTokens(
  db: Database,
  managerCompanyId: number,
  companyId?: number,
): DeleteQueryBuilder<Tables, 'one_time_tokens', DeleteResult> {
  const all = forCompany(db, managerCompanyId)
    .deleteFrom('one_time_tokens')
    .where('purpose', '=', 'msp_auth')
  if (companyId === undefined) return all
  return all.where(sql<boolean>`payload::jsonb -> 'companyId' = to_jsonb(${companyId}::int)`)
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
  let query = acrossCompanies(db).deleteFrom('sessions').returning('jti')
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

/**
 * Ends a technician's unused tokens, sessions and live updates, at one customer or at all.
 * Gives the company of each session that was live. One for all customers always ends.
 */
export async function endTechnicianSessions(
  { db, bus, clock }: Services,
  managerCompanyId: number,
  technician: string,
  companyId?: number,
): Promise<number[]> {
  for (const at of companyId === undefined ? [undefined] : [companyId, managerCompanyId]) {
    await mspTokens(db, managerCompanyId, at)
      .where(sql<boolean>`lower(payload::jsonb ->> 'technician') = lower(${technician})`)
      .execute()
  }
  let query = acrossCompanies(db)
    .deleteFrom('sessions')
    .where('manager_company_id', '=', managerCompanyId)
    .where(sql<boolean>`lower(technician) = lower(${technician})`)
  if (companyId !== undefined) {
    query = query.where(sql<boolean>`coalesce(company_id, ${companyId}) = ${companyId}`)
  }
  const ended = await query.returning(['jti', 'company_id', 'expires_at']).execute()
  for (const { jti } of ended) bus.publish(ACCESS_ENDED_CHANNEL, jti)
  const live = ended.filter((row) => row.expires_at > clock.now())
  return live.map((row) => row.company_id ?? managerCompanyId)
}

/**
 * Its MSP sessions and unused tokens go, and the managers' live updates end. `complete` runs in the
 * same transaction. False if there was no such supervision.
 */
export async function endSupervision(
  { db, bus }: Services,
  managerCompanyId: number,
  companyId: number,
  complete?: (transaction: CompanyDb) => Promise<void>,
): Promise<boolean> {
  const ended = await forCompany(db, companyId).inTransaction(async (transaction) => {
    const row = await transaction
      .deleteFrom('supervisions')
      .where('manager_company_id', '=', managerCompanyId)
      .returning('company_id')
      .executeTakeFirst()
    if (!row) return false
    await mspTokens(transaction, managerCompanyId, companyId).execute()
    await complete?.(transaction)
    return true
  })
  bus.publish(ACCESS_ENDED_CHANNEL, supervision(managerCompanyId, companyId))
  return ended
}
