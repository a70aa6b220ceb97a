// Someone who must have a second factor sets it up between their password and their session.
import type { Enrolled } from '../../../../src/contract/api/second-factor.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import type { Services } from '../../platform/services/services.ts'
import { credentialStamp } from '../accounts/credential-stamp.ts'
import { forCompany } from '../companies/company-db.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import type { UserRow } from '../sessions/tables.ts'
import { consumeToken, issueToken, peekToken, revokeTokens } from '../sessions/tokens.ts'
import type { Source } from './change.ts'
import { noEnrolment } from './enrol.ts'
import { hasPasskey } from './factors.ts'

const ENROLMENT = 'enrolment'
const TICKET = 'enrolment_ticket'
const LIFETIME_MS = 30 * 60_000

/** Neither token outlasts a change of password or address. */
async function issue(services: Services, purpose: string, user: UserRow): Promise<string> {
  await revokeTokens(services, purpose, { userId: user.id })
  return issueToken(services, purpose, {
    userId: user.id,
    companyId: user.company_id,
    payload: credentialStamp(user),
    lifetimeMs: LIFETIME_MS,
  })
}

export function issueEnrolmentToken(services: Services, user: UserRow): Promise<string> {
  return issue(services, ENROLMENT, user)
}

/** The token stands for a password alone, so it is void once the person has any factor. */
export async function enrollingUser(call: Source, token: string): Promise<UserRow> {
  const counted = await limit(call, 'token')
  const grant = await peekToken<string>(call.services, ENROLMENT, token)
  if (!grant?.companyId) throw noEnrolment()
  await counted.refund()
  const db = forCompany(call.services.db, grant.companyId)
  const user = await db
    .selectFrom('users')
    .selectAll()
    .where('id', '=', grant.userId)
    .executeTakeFirstOrThrow(noEnrolment)
  const hasFactor = user.otp_required_for_login || (await hasPasskey(db, user.id))
  if (hasFactor || credentialStamp(user) !== grant.payload) throw noEnrolment()
  return user
}

/** The ticket lets the person save their backup codes before the sign-in takes them away. */
export async function finishEnrolment(
  services: Services,
  user: UserRow,
  backup_codes: string[],
): Promise<Enrolled> {
  await revokeTokens(services, ENROLMENT, { userId: user.id })
  await endSessions(services, { userId: user.id })
  return { backup_codes, ticket: await issue(services, TICKET, user) }
}

export async function spendTicket(
  services: Services,
  user: UserRow,
  code: string,
): Promise<boolean> {
  const grant = await consumeToken<string>(services, TICKET, code)
  return grant?.userId === user.id && grant.payload === credentialStamp(user)
}

export function revokeTicket(services: Services, userId: number): Promise<void> {
  return revokeTokens(services, TICKET, { userId })
}
