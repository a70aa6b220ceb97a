import {
  acceptInvitation,
  previewInvitation,
} from '../../../../src/contract/api/invitation-entry.ts'
import {
  validatePassword,
  validatePasswordConfirmation,
} from '../../../../src/contract/rules/validation.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { route } from '../access/route.ts'
import { emailTaken } from '../accounts/email-taken.ts'
import { rememberAddress } from '../accounts/known-addresses.ts'
import { forCompany } from '../companies/company-db.ts'
import { isTimeZone, validateName } from '../companies/profile-rules.ts'
import { hashPassword } from '../sessions/credentials.ts'
import { findUserByEmail } from '../sessions/find-user.ts'
import { findInvitation, redeem } from './redeem.ts'

const preview = route(previewInvitation, { access: 'public' }, async (call) => {
  const { email, company_name, invited_by } = await findInvitation(call, call.body.invitation_token)
  const has_account = (await findUserByEmail(call.services.db, email)) !== undefined
  return { email, company_name, invited_by, has_account }
})

const accept = route(acceptInvitation, { access: 'public' }, async (call) => {
  const { services } = call
  const { name = '', password = '', password_confirmation = password, time_zone } = call.body.user
  const invitation = await findInvitation(call, call.body.user.invitation_token)
  const { company_id, email, role } = invitation
  checkFields({
    name: validateName(name),
    password: validatePassword(password),
    password_confirmation: validatePasswordConfirmation(password, password_confirmation),
  })
  const password_hash = await hashPassword(password)

  const id = await forCompany(services.db, company_id).inTransaction((db) =>
    redeem(call, db, invitation, () =>
      db
        .insertInto('users')
        .values({
          company_id,
          email,
          role,
          password_hash,
          name: name.trim(),
          language: call.language,
          time_zone: time_zone && isTimeZone(time_zone) ? time_zone : invitation.time_zone,
          // Only an admin can connect a collector.
          show_tutorial: role === 'admin',
          confirmed_at: invitation.proven_at,
          created_at: services.clock.now(),
        })
        .onConflict((conflict) => conflict.column('email').doNothing())
        .returning('id')
        .executeTakeFirstOrThrow(emailTaken),
    ),
  )
  await rememberAddress(call, { id, company_id })
  services.live.publish(company_id, ['users'])
  return { email }
})

export const acceptRoutes = [preview, accept]
