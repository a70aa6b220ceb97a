import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import { networkOf } from '../../platform/http/peer.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import type { Caller } from '../sessions/caller.ts'

const KEPT_ADDRESSES = 10
export const ADDRESS_KNOWN_MS = 90 * DAY

type Origin = Pick<Call, 'services' | 'ip'>

/** Call it once the person is proven, second factor included. */
export async function rememberAddress(
  { services, ip }: Origin,
  user: { id: number; company_id: number },
): Promise<void> {
  const db = forCompany(services.db, user.company_id)
  const used_at = services.clock.now()
  const network = networkOf(ip)
  await db
    .insertInto('known_addresses')
    .values({ company_id: user.company_id, user_id: user.id, network, used_at })
    .onConflict((conflict) =>
      conflict.columns(['company_id', 'user_id', 'network']).doUpdateSet({ used_at }),
    )
    .execute()
  const oldest = db
    .selectFrom('known_addresses')
    .select('id')
    .where('user_id', '=', user.id)
    .where('network', '!=', network)
    .orderBy('used_at', 'desc')
    .offset(KEPT_ADDRESSES - 1)
  await db.deleteFrom('known_addresses').where('id', 'in', oldest).execute()
}

/** After a reset, since an intruder's address may be among them. Their counts lapse with them. */
export async function forgetAddresses(db: CompanyDb, userId: number): Promise<void> {
  await db.deleteFrom('known_addresses').where('user_id', '=', userId).execute()
}

/**
 * Counts a guess at a password. An address that the person has signed in from has an allowance of
 * its own, and so have their sessions elsewhere, so that a stranger's failures do not lock them out.
 */
export async function limitPassword(
  call: Origin & { caller?: Caller },
  email: string,
): ReturnType<typeof limit> {
  const { db, clock } = call.services
  const known = await acrossCompanies(db)
    .selectFrom('known_addresses')
    .innerJoin('users', 'users.id', 'user_id')
    .select('known_addresses.id')
    .where('email', '=', email)
    .where('network', '=', networkOf(call.ip))
    .where('used_at', '>', new Date(clock.now().getTime() - ADDRESS_KNOWN_MS))
    .executeTakeFirst()
  return limit(
    call,
    'password',
    known?.id ?? (call.caller ? `sessions of ${call.caller.userId}` : email),
  )
}
