import { StartupError } from '../../platform/process/startup-error.ts'
import type { Services } from '../../platform/services/services.ts'
import { audit } from '../audit/audit.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import { changeMember } from '../members/roles.ts'
import { offboardEverywhere } from '../offboarding/offboard.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import type { Role, UserRow } from '../sessions/tables.ts'
import { nameDependents } from './dependence.ts'

async function setRole(
  services: Services,
  { company_id: companyId, id: userId }: UserRow,
  role: Role,
  check: (member: UserRow, isLastAdmin: boolean, db: CompanyDb) => void | Promise<void>,
): Promise<void> {
  await changeMember(
    forCompany(services.db, companyId),
    userId,
    async (db, member, isLastAdmin) => {
      await check(member, isLastAdmin, db)
      if (member.role === role) return
      await db.updateTable('users').set({ role }).where('id', '=', userId).execute()
      const source = {
        services: { ...services, db },
        company: { id: companyId },
        actor: 'operator',
      }
      await audit(source, 'role_changed', { email: member.email, from: member.role, to: role })
    },
  )
  services.live.publish(companyId, ['users'])
}

export function makeManager(services: Services, user: UserRow, force: boolean): Promise<void> {
  return setRole(services, user, 'customer_manager', ({ email }, isLastAdmin) => {
    if (!isLastAdmin || force) return
    throw new StartupError(
      `${email} is the last admin of their company, and a customer manager cannot manage its users. ` +
        'Have them invite another admin first, or add --force.',
    )
  })
}

/**
 * What they had open of their customers ends, with what they set up or saw there and a partner key
 * that they made. Gives the number of companies in which something did.
 */
export async function unmakeManager(services: Services, user: UserRow): Promise<number> {
  await setRole(services, user, 'admin', async ({ email, role }, _isLastAdmin, db) => {
    if (role !== 'customer_manager') throw new StartupError(`${email} is not a customer manager.`)
    const other = await db
      .selectFrom('users')
      .select('id')
      .where('role', '=', 'customer_manager')
      .where('id', '<>', user.id)
      .executeTakeFirst()
    const stranded = other ? '' : await nameDependents(db, db.companyId)
    if (!stranded) return
    throw new StartupError(
      `${email} is the last customer manager, and nobody else could enter these customers: ${stranded}. ` +
        'Make another manager first, or give each an admin with sonde invite-admin.',
    )
  })
  await endSessions(services, { managerId: user.id })
  await endSessions(services, { userId: user.id })
  return offboardEverywhere(services)
}
