import * as api from '../../../../src/contract/api/own-account.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { checkFields, Refusal } from '../../platform/http/refusal.ts'
import { translate } from '../../platform/http/translation.ts'
import { route, type Route } from '../access/route.ts'
import { tellOwner } from '../accounts/notices.ts'
import { findUser } from '../accounts/reachable-user.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import { findInvitation, redeem } from '../invitations/redeem.ts'
import { deleteMember } from '../members/remove-member.ts'
import { packAccount, type Unpack } from './carry.ts'
import { standingOf } from './obstacles.ts'
import { proveOwner } from './prove-owner.ts'

const describe = route(api.getOwnDeparture, { access: 'self' }, async (call) => {
  const user = await findUser(call, call.caller.userId)
  const { alone, toDeleting, toJoining } = await standingOf(call.db, user)
  const present = (refusal?: Refusal): api.OwnDeparture['obstacle_to_joining'] =>
    refusal ? { code: refusal.code, message: translate(call.language, refusal.reason) } : null
  return {
    has_password: user.password_hash !== null,
    alone,
    obstacle_to_deleting: present(toDeleting),
    obstacle_to_joining: present(toJoining),
  }
})

const remove = route(api.deleteOwnAccount, { access: 'self' }, async (call) => {
  const user = await proveOwner(call, call.body.password)
  await deleteMember(call, user.id, async (member, _isLastAdmin, db) => {
    const { toDeleting } = await standingOf(db, member)
    if (toDeleting) throw toDeleting
  })
  await tellOwner(call.services, user, msg('Your account has been deleted'), (brand) => [
    msg('Your {brand} account was deleted, and all of its sessions were ended.', { brand }),
    msg('If it was not you, tell your administrator now.'),
  ])
})

/** With no days of grace: nobody is left to cancel, and its gateways' addresses must become free. */
async function deleteSoon(db: CompanyDb, requested_by: string, due_at: Date): Promise<void> {
  const due = { provider_id: null, requested_by, due_at }
  await db
    .insertInto('company_deletions')
    .values({ company_id: db.companyId, ...due })
    .onConflict((conflict) => conflict.column('company_id').doUpdateSet(due))
    .execute()
}

const join = route(api.joinCompany, { access: 'self' }, async (call) => {
  const { services, company, body } = call
  const invitation = await findInvitation(call, body.invitation_token)
  const user = await proveOwner(call, body.password)
  let unpack: Unpack
  let closes = false

  await deleteMember(
    call,
    user.id,
    async (member, _isLastAdmin, db) => {
      if (invitation.email !== member.email || invitation.company_id === company.id) {
        throw new Refusal(403, 'forbidden', msg('This invitation is not for your account'))
      }
      // Someone who is accepting one of these just now is waited for, and then counted.
      await db.selectFrom('invitations').select('id').forUpdate().execute()
      const { alone, toJoining } = await standingOf(db, member)
      if (toJoining) throw toJoining
      if (alone) {
        const agrees = body.company_to_delete?.trim() === company.name
        checkFields({ company_to_delete: agrees ? null : msg('This is not the company’s name') })
        await db.deleteFrom('invitations').execute()
      }
      closes = alone
      unpack = await packAccount(db, member.id)
    },
    async (member, db) => {
      const { role, proven_at, company_id } = invitation
      const confirmed_at = member.confirmed_at ?? proven_at
      const theirs = forCompany(db, company_id)
      await redeem(call, theirs, invitation, async () => {
        await unpack(theirs, { role, confirmed_at, show_tutorial: role === 'admin' })
        return member
      })
      if (closes) await deleteSoon(db, member.email, services.clock.now())
    },
  )
  services.live.publish(invitation.company_id, ['users'])
  const names = { from: company.name, to: invitation.company_name }
  await tellOwner(services, user, msg('Your account has moved to another company'), () => [
    msg('Your account has left {from} and joined {to}.', names),
    msg('If it was not you, reset your password now and tell your administrator.'),
  ])
})

export const leaveRoutes: Route[] = [describe, remove, join]
