import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import type { SignedIn } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { alertsOf, dropQueuedMail } from '../offboarding/alerts.ts'
import { announceOffboarding, offboard, offboardEverywhere } from '../offboarding/offboard.ts'
import { ACCESS_ENDED_CHANNEL } from '../sessions/end-sessions.ts'
import type { UserRow } from '../sessions/tables.ts'
import { changeMember } from './roles.ts'

/**
 * Deletes an account unless `check` refuses, and ends what the person held here and at customers.
 * `finish` runs last in the same transaction.
 */
export async function deleteMember(
  call: Pick<Call, 'services' | 'ip'> & SignedIn,
  userId: number,
  check: (member: UserRow, isLastAdmin: boolean, transaction: CompanyDb) => void | Promise<void>,
  finish?: (member: UserRow, transaction: CompanyDb) => Promise<void>,
): Promise<void> {
  const { services, company, caller } = call
  const removed = await changeMember(call.db, userId, async (db, member, isLastAdmin) => {
    await check(member, isLastAdmin, db)
    const { id, email, role } = member
    const sessions = await acrossCompanies(db)
      .deleteFrom('sessions')
      .where('user_id', '=', id)
      .returning('jti')
      .execute()
    await db.deleteFrom('users').where('id', '=', id).execute()
    const source = { ...call, services: { ...services, db } }
    await audit(source, 'user_removed', { email, role })
    await offboard(source, { party: email, also: await alertsOf(db, member) })
    await finish?.(member, db)
    return { sessions, email }
  })
  for (const { jti } of removed.sessions) services.bus.publish(ACCESS_ENDED_CHANNEL, jti)
  announceOffboarding(services, company.id)
  const cause = { providerId: company.id, actor: caller.label, actorCompany: company.name }
  await offboardEverywhere(services, cause)
  await dropQueuedMail(services, removed.email)
}
