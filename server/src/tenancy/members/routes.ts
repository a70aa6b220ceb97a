import { sql } from 'kysely'
import {
  getMember,
  listMembers,
  removeMember,
  setMemberRole,
  type Member,
} from '../../../../src/contract/api/members.ts'
import { previewMemberOffboarding } from '../../../../src/contract/api/offboarding.ts'
import { contains } from '../../platform/database/contains.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { route } from '../access/route.ts'
import { findUser } from '../accounts/reachable-user.ts'
import { audit } from '../audit/audit.ts'
import { previewOffboarding } from '../offboarding/affected.ts'
import { alertsOf } from '../offboarding/alerts.ts'
import { announceOffboarding, offboard } from '../offboarding/offboard.ts'
import type { UserRow } from '../sessions/tables.ts'
import { deleteMember } from './remove-member.ts'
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
  route(getMember, { access: 'self' }, async (call) =>
    presentMember(await findUser(call, call.params.id)),
  ),

  route(listMembers, { access: 'owner' }, ({ db, query }) => {
    const matching = db
      .selectFrom('users')
      .where(contains(['name', 'email'], query.search))
      .selectAll()
      .orderBy(sql`lower(name)`)
      .orderBy('id')
    return readPage(matching, query, presentMember)
  }),

  route(previewMemberOffboarding, { access: 'owner' }, async (call) => {
    const { services, db, params, query } = call
    const member = await findUser(call, params.id)
    if (query.role === 'admin') return { items: [] }
    const items = await previewOffboarding(services, db, { user_id: member.id })
    return { items: query.role ? items : [...items, ...(await alertsOf(db, member))] }
  }),

  route(setMemberRole, { access: 'owner' }, async (call) => {
    const {
      services,
      company,
      params,
      body: { role },
    } = call
    const changed = await changeMember(call.db, params.id, async (db, member, isLastAdmin) => {
      if (member.role === role) return member
      checkMayLoseRole(member, isLastAdmin)
      await db.updateTable('users').set({ role }).where('id', '=', member.id).execute()
      const details = { email: member.email, from: member.role, to: role }
      const source = { ...call, services: { ...services, db } }
      await audit(source, 'role_changed', details)
      await offboard(source, { party: member.email })
      return { ...member, role }
    })
    announceOffboarding(services, company.id)
    return presentMember(changed)
  }),

  route(removeMember, { access: 'owner' }, (call) =>
    deleteMember(call, call.params.id, checkMayLoseRole),
  ),
]
