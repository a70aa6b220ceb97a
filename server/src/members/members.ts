import { sql } from 'kysely'
import {
  getMember,
  listMembers,
  removeMember,
  setMemberRole,
  type Member,
} from '../../../src/core/wire/members.ts'
import { ACCESS_ENDED_CHANNEL } from '../accounts/end-sessions.ts'
import type { UserRow } from '../accounts/tables.ts'
import { findUser } from '../accounts/users.ts'
import { audit } from '../audit/audit.ts'
import { contains } from '../database/contains.ts'
import { readPage } from '../http/read-page.ts'
import { route } from '../http/route.ts'
import { changeMember, checkMayLoseRole } from './roles.ts'

function presentMember(row: UserRow): Member {
  const { id, email, name, role, language, time_zone, otp_required_for_login } = row
  return {
    ...{ id, email, name, role, language, time_zone, otp_required_for_login },
    has_password: row.password_hash !== null,
    created_at: row.created_at.toISOString(),
  }
}

export const memberRoutes = [
  route(getMember, { access: 'self' }, async ({ services, caller, params }) =>
    presentMember(await findUser(services.db, caller, params.id)),
  ),

  route(listMembers, { access: 'owner' }, ({ services, company, query }) => {
    const matching = services.db
      .selectFrom('users')
      .where('company_id', '=', company.id)
      .where(contains(['name', 'email'], query.search))
      .selectAll()
      .orderBy(sql`lower(name)`)
      .orderBy('id')
    return readPage(matching, query, presentMember)
  }),

  route(setMemberRole, { access: 'owner' }, async (call) => {
    const {
      services,
      company,
      params,
      body: { role },
    } = call
    const target = { companyId: company.id, userId: params.id }
    const changed = await changeMember(services.db, target, async (db, member, isLastAdmin) => {
      if (member.role === role) return member
      checkMayLoseRole(member, isLastAdmin)
      await db.updateTable('users').set({ role }).where('id', '=', member.id).execute()
      const details = { email: member.email, from: member.role, to: role }
      await audit({ ...call, services: { ...services, db } }, 'role_changed', details)
      return { ...member, role }
    })
    services.live.publish(company.id, ['users'])
    return presentMember(changed)
  }),

  route(removeMember, { access: 'owner' }, async (call) => {
    const { services, company, params } = call
    const target = { companyId: company.id, userId: params.id }
    const ended = await changeMember(services.db, target, async (db, member, isLastAdmin) => {
      checkMayLoseRole(member, isLastAdmin)
      const { id, email, role } = member
      const sessions = await db
        .deleteFrom('sessions')
        .where('user_id', '=', id)
        .returning('jti')
        .execute()
      await db.deleteFrom('users').where('id', '=', id).execute()
      await audit({ ...call, services: { ...services, db } }, 'user_removed', { email, role })
      return sessions
    })
    for (const { jti } of ended) services.bus.publish(ACCESS_ENDED_CHANNEL, jti)
    services.live.publish(company.id, ['users'])
  }),
]
