import { sql, type RawBuilder } from 'kysely'
import * as api from '../../../../src/contract/api/technicians.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { checkFields, notFound, Refusal } from '../../platform/http/refusal.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { route, type Route } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { INVITATION_LIMIT, invite } from '../invitations/invite.ts'
import type { InvitationRow } from '../invitations/tables.ts'
import { deleteMember } from '../members/remove-member.ts'
import { changeMember, lastManager } from '../members/roles.ts'
import { lockHolders, setHolder } from '../offboarding/holders.ts'
import { normalizeEmail } from '../sessions/credentials.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import { setGrants } from '../sessions/grants.ts'
import type { UserRow } from '../sessions/tables.ts'
import { groupNames } from './group-routes.ts'
import { settleAccess } from './settle-access.ts'

/** Over `invitations`: those for work at customers, and all while no admin is there to see to them. */
function isManagers(db: CompanyDb): RawBuilder<boolean> {
  return sql`(invitations.role = 'customer_manager' or technician_roles <> '[]'
    or not exists (select from ${db.table('users')} where role = 'admin'))`
}

function presentInvitation(row: InvitationRow): api.InvitedTechnician {
  const { id, email, role, technician_roles: roles } = row
  const expires_at = row.expires_at.toISOString()
  return {
    id,
    email,
    expires_at,
    admin: role === 'admin',
    manager: role === 'customer_manager',
    roles,
  }
}

/** Gives the roles as lines for the audit log. */
async function checkAccess(db: CompanyDb, access: api.TechnicianAccess): Promise<string[]> {
  const { manager, roles } = access
  const groups = roles.map(({ group_id }) => group_id)
  const names = await groupNames(db, 'roles', groups)
  if (new Set(groups).size < groups.length) checkFields({ roles: msg('Give each group one role') })
  if (manager && roles.length > 0) {
    checkFields({ roles: msg('A customer manager already has every right at every customer') })
  }
  if (manager) return ['customer_manager']
  return roles.map(({ group_id, role }) => `${names.get(group_id ?? 0) ?? '*'}: ${role}`)
}

async function checkNotLastManager(db: CompanyDb, member: UserRow): Promise<void> {
  const obstacle = await lastManager(db, member)
  if (obstacle) throw obstacle
}

function checkNotAdmin({ role }: UserRow): void {
  if (role !== 'admin') return
  const reason = msg(
    'Only an admin of your company can remove one of its admins or change their role',
  )
  throw new Refusal(403, 'forbidden', reason)
}

const list = route(api.listTechnicians, { access: 'manager' }, async ({ db }) => {
  const { rows: technicians } = await sql<api.Technician>`
    select id, name, email, users.role = 'customer_manager' as manager, users.role = 'admin' as admin, (
      select coalesce(json_agg(
        json_build_object('group_id', group_id, 'role', held.role) order by group_id nulls first
      ), '[]') from ${db.table('technician_roles', 'held')} where user_id = users.id
    ) as roles
    from ${db.table('users')} order by lower(name), id
  `.execute(db)
  const invited = db.selectFrom('invitations').selectAll().where(isManagers(db)).orderBy('id')
  return { technicians, invitations: (await invited.execute()).map(presentInvitation) }
})

const inviteOne = route(api.inviteTechnician, { access: 'manager', status: 201 }, async (call) => {
  const { company, caller, body } = call
  if (!body.manager && body.roles.length === 0) checkFields({ roles: msg('Choose a role') })
  await limit(call, INVITATION_LIMIT, company.id)
  const invitation = await call.db.inTransaction(async (db) => {
    const services = { ...call.services, db }
    const roles = await checkAccess(db, body)
    await lockHolders(db)
    await db
      .deleteFrom('invitations')
      .where('email', '=', normalizeEmail(body.email))
      .where(isManagers(db))
      .execute()
    const made = await invite(services, company, {
      email: body.email,
      role: body.manager ? 'customer_manager' : 'user',
      technician_roles: body.roles.map(({ group_id, role }) => ({ group_id, role })),
      language: call.language,
      invited_by: caller.label,
    })
    await setHolder(db, call, 'technician_invitation', made.id)
    await audit({ ...call, services }, 'technician_invited', { email: made.email, roles })
    return made
  })
  call.services.live.publish(company.id, ['users', 'company'])
  return { ...presentInvitation(invitation), invitation_link: invitation.invitation_link }
})

const revoke = route(api.revokeTechnicianInvitation, { access: 'manager' }, async (call) => {
  const { email } = await call.db
    .deleteFrom('invitations')
    .where('id', '=', call.params.id)
    .where(isManagers(call.db))
    .returning('email')
    .executeTakeFirstOrThrow(notFound)
  await audit(call, 'invitation_revoked', { email })
  call.services.live.publish(call.company.id, ['users', 'company'])
})

const setAccess = route(api.setTechnicianAccess, { access: 'manager' }, async (call) => {
  const { services, params, body } = call
  const before = await changeMember(call.db, params.id, async (db, member) => {
    const roles = await checkAccess(db, body)
    if (body.manager !== (member.role === 'customer_manager')) {
      checkNotAdmin(member)
      await checkNotLastManager(db, member)
      const role = body.manager ? 'customer_manager' : 'user'
      await db.updateTable('users').set({ role }).where('id', '=', member.id).execute()
    }
    await setGrants(db, member.id, body.roles)
    const source = { ...call, services: { ...services, db } }
    await audit(source, 'technician_roles_changed', { email: member.email, roles })
    return member
  })
  if (before.role === 'customer_manager' && !body.manager) {
    await endSessions(services, { managerId: before.id })
    await endSessions(services, { userId: before.id })
  }
  await settleAccess(call)
})

const remove = route(api.removeTechnician, { access: 'manager' }, async (call) => {
  await deleteMember(call, call.params.id, async (member, _isLastAdmin, db) => {
    checkNotAdmin(member)
    await checkNotLastManager(db, member)
  })
})

export const technicianRoutes: Route[] = [list, inviteOne, revoke, setAccess, remove]
