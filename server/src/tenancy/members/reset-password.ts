import { randomBytes } from 'node:crypto'
import { validatePassword } from '../../../../src/contract/rules/validation.ts'
import { clearLimit } from '../../platform/rate-limits/limit.ts'
import type { Services } from '../../platform/services/services.ts'
import { forgetAddresses } from '../accounts/known-addresses.ts'
import { tellOfPassword } from '../accounts/notices.ts'
import { audit } from '../audit/audit.ts'
import { forCompany } from '../companies/company-db.ts'
import { hashPassword } from '../sessions/credentials.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import type { UserRow } from '../sessions/tables.ts'

/** 96 bits, in groups that can be read out. */
function randomPassword(): string {
  const password = randomBytes(12)
    .toString('hex')
    .replace(/.{6}(?=.)/g, '$&-')
  return validatePassword(password) ? randomPassword() : password
}

/** The operator has identified the person, so an unconfirmed address no longer keeps them out. */
export async function resetPassword(services: Services, user: UserRow): Promise<string> {
  const { id, email, company_id, confirmed_at } = user
  const password = randomPassword()
  const db = forCompany(services.db, company_id)
  await db
    .updateTable('users')
    .set({
      password_hash: await hashPassword(password),
      confirmed_at: confirmed_at ?? services.clock.now(),
    })
    .where('id', '=', id)
    .execute()
  await endSessions(services, { userId: id })
  await clearLimit(services, 'password', email)
  await forgetAddresses(db, id)
  await audit({ services, company: { id: company_id }, actor: 'operator' }, 'password_reset', {
    email,
  })
  await tellOfPassword(services, user, 'reset')
  services.live.publish(company_id, ['users'])
  return password
}
