import {
  acceptInvitation,
  previewInvitation,
} from '../../../../src/contract/api/invitation-entry.ts'
import {
  validatePassword,
  validatePasswordConfirmation,
} from '../../../../src/contract/rules/validation.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields, type Refusal } from '../../platform/http/refusal.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import { invalidLink } from '../access/mail-links.ts'
import { route } from '../access/route.ts'
import { emailTaken } from '../accounts/email-taken.ts'
import { audit } from '../audit/audit.ts'
import { forCompany } from '../companies/company-db.ts'
import { isTimeZone, validateName } from '../companies/profile-rules.ts'
import { hashPassword } from '../sessions/credentials.ts'
import { setGrants } from '../sessions/grants.ts'
import type { InvitationRow } from './tables.ts'

const refuse = (): Refusal => invalidLink('invitation_token')

async function findInvitation(
  call: Pick<Call, 'services' | 'ip'>,
  token: string,
): Promise<InvitationRow & { company_name: string; time_zone: string }> {
  const { db, clock } = call.services
  const counted = await limit(call, 'token')
  const invitation = await acrossCompanies(db)
    .selectFrom('invitations')
    .innerJoin('companies', 'companies.id', 'invitations.company_id')
    .selectAll('invitations')
    .select(['companies.name as company_name', 'companies.time_zone'])
    .where('token_hash', '=', hashSecret(token))
    .where('expires_at', '>', clock.now())
    .executeTakeFirstOrThrow(refuse)
  await counted.refund()
  return invitation
}

const preview = route(previewInvitation, { access: 'public' }, async (call) => {
  const { email, company_name, invited_by } = await findInvitation(call, call.body.invitation_token)
  return { email, company_name, invited_by }
})

const accept = route(acceptInvitation, { access: 'public' }, async (call) => {
  const { services, ip } = call
  const { name = '', password = '', password_confirmation = password, time_zone } = call.body.user
  const invitation = await findInvitation(call, call.body.user.invitation_token)
  const { company_id, email, role, invited_by } = invitation
  checkFields({
    name: validateName(name),
    password: validatePassword(password),
    password_confirmation: validatePasswordConfirmation(password, password_confirmation),
  })
  const password_hash = await hashPassword(password)

  await forCompany(services.db, company_id).inTransaction(async (db) => {
    const now = services.clock.now()
    await db
      .deleteFrom('invitations')
      .where('token_hash', '=', invitation.token_hash)
      .returning('id')
      .executeTakeFirstOrThrow(refuse)
    const { id: userId } = await db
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
        confirmed_at: now,
        created_at: now,
      })
      .onConflict((conflict) => conflict.column('email').doNothing())
      .returning('id')
      .executeTakeFirstOrThrow(emailTaken)
    await setGrants(db, userId, invitation.technician_roles)
    for (const hook of services.hooks.signUp)
      await hook.joined?.({ services, transaction: db, userId })
    const source = { services: { ...services, db }, company: { id: company_id }, ip, actor: email }
    await audit(source, 'invitation_accepted', { role, invited_by })
  })
  services.live.publish(company_id, ['users'])
  return { email }
})

export const acceptRoutes = [preview, accept]
