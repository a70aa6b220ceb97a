import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import type { Refusal } from '../../platform/http/refusal.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import { invalidLink } from '../access/mail-links.ts'
import { audit } from '../audit/audit.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { setGrants } from '../sessions/grants.ts'
import type { InvitationRow } from './tables.ts'

type Origin = Pick<Call, 'services' | 'ip'>

export interface OpenInvitation extends InvitationRow {
  company_name: string
  time_zone: string
  /** Now, if the link was the mailed one. The inviter may have opened the other. */
  proven_at: Date | null
}

const refuse = (): Refusal => invalidLink('invitation_token')

export async function findInvitation(call: Origin, token: string): Promise<OpenInvitation> {
  const { db, clock } = call.services
  const counted = await limit(call, 'token')
  const hash = hashSecret(token)
  const invitation = await acrossCompanies(db)
    .selectFrom('invitations')
    .innerJoin('companies', 'companies.id', 'invitations.company_id')
    .selectAll('invitations')
    .select(['companies.name as company_name', 'companies.time_zone'])
    .where((row) => row.or([row('token_hash', '=', hash), row('shown_hash', '=', hash)]))
    .where('expires_at', '>', clock.now())
    .executeTakeFirstOrThrow(refuse)
  await counted.refund()
  return { ...invitation, proven_at: invitation.token_hash === hash ? clock.now() : null }
}

/** Uses an invitation up, and gives what it offers to the user that `addUser` stores. */
export async function redeem(
  { services, ip }: Origin,
  transaction: CompanyDb,
  invitation: InvitationRow,
  addUser: () => Promise<{ id: number }>,
): Promise<number> {
  const { company_id: id, email, role, invited_by } = invitation
  await transaction
    .deleteFrom('invitations')
    .where('token_hash', '=', invitation.token_hash)
    .returning('id')
    .executeTakeFirstOrThrow(refuse)
  const { id: userId } = await addUser()
  await setGrants(transaction, userId, invitation.technician_roles)
  for (const hook of services.hooks.signUp) await hook.joined?.({ services, transaction, userId })
  const source = { services: { ...services, db: transaction }, company: { id }, ip, actor: email }
  await audit(source, 'invitation_accepted', { role, invited_by })
  return userId
}
