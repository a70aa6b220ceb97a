import { msg } from '../../../../src/contract/i18n/message.ts'
import { clearLimit } from '../../platform/rate-limits/limit.ts'
import type { Services } from '../../platform/services/services.ts'
import { audit } from '../audit/audit.ts'
import { forCompany, type CompanyDb } from '../companies/company-db.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import type { UserRow } from '../sessions/tables.ts'
import { dropUnneededCodes } from './factors.ts'
import { revokeTicket } from './first-enrolment.ts'
import { mailSecurityChange } from './notify.ts'

/** Call it inside a transaction. False if the person had no authenticator app. */
export async function removeAuthenticator(db: CompanyDb, userId: number): Promise<boolean> {
  await db
    .updateTable('second_factors')
    .set({ sealed_key: null, last_step: null })
    .where('user_id', '=', userId)
    .execute()
  await dropUnneededCodes(db, userId)
  const user = await db
    .updateTable('users')
    .set({ otp_required_for_login: false })
    .where('id', '=', userId)
    .where('otp_required_for_login', '=', true)
    .returning('id')
    .executeTakeFirst()
  return user !== undefined
}

/**
 * The operator's remedy for a lost phone. It also removes the person's passkeys, which that phone
 * may hold, and signs them out. False if they had no factor.
 */
export async function resetSecondFactor(
  services: Services,
  { id: userId, company_id }: Pick<UserRow, 'id' | 'company_id'>,
): Promise<boolean> {
  const wasOn = await forCompany(services.db, company_id).inTransaction(async (db) => {
    const passkeys = await db
      .deleteFrom('passkeys')
      .where('user_id', '=', userId)
      .returning('id')
      .execute()
    if (!(await removeAuthenticator(db, userId)) && passkeys.length === 0) return false
    const inside = { ...services, db }
    await revokeTicket(inside, userId)
    const source = { services: inside, company: { id: company_id }, actor: 'operator' }
    const user = db.selectFrom('users').select('email').where('id', '=', userId)
    await audit(source, 'second_factor_reset', await user.executeTakeFirstOrThrow())
    const sentence = msg(
      'The server’s operator reset your second factor. Your account now has no authenticator app, passkeys or backup codes.',
    )
    await mailSecurityChange(inside, userId, sentence)
    return true
  })
  await clearLimit(services, 'code', userId)
  if (wasOn) await endSessions(services, { userId })
  return wasOn
}
