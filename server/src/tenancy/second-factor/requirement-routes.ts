import { getRequirement, setRequirement } from '../../../../src/contract/api/second-factor.ts'
import { route } from '../access/route.ts'
import { audit } from '../audit/audit.ts'
import type { CompanyDb } from '../companies/company-db.ts'
import { endSessions } from '../sessions/end-sessions.ts'
import type { UserRow } from '../sessions/tables.ts'
import { readEnforcement } from '../sso/enforce.ts'
import { isRequired } from './factors.ts'

/** Those whom a password alone signs in. */
async function findNotEnrolled(db: CompanyDb): Promise<UserRow[]> {
  const mustUseProvider = await readEnforcement(db)
  const users = await db
    .selectFrom('users')
    .selectAll()
    .where('password_hash', 'is not', null)
    .where('otp_required_for_login', '=', false)
    .where('id', 'not in', db.selectFrom('passkeys').select('user_id'))
    .execute()
  return users.filter((user) => !mustUseProvider(user))
}

/** False if it was so already. */
async function store(db: CompanyDb, required: boolean): Promise<boolean> {
  const change = required
    ? db
        .insertInto('second_factor_requirements')
        .values({ company_id: db.companyId })
        .onConflict((conflict) => conflict.doNothing())
        .returning('company_id')
    : db.deleteFrom('second_factor_requirements').returning('company_id')
  return (await change.executeTakeFirst()) !== undefined
}

export const requirementRoutes = [
  route(getRequirement, { access: 'staff' }, async ({ db }) => ({
    required: await isRequired(db),
    not_enrolled: (await findNotEnrolled(db)).length,
  })),

  route(setRequirement, { access: 'staff' }, async (call) => {
    const { services, db, caller } = call
    const { required } = call.body
    const isChanged = await store(db, required)
    const notEnrolled = await findNotEnrolled(db)
    if (isChanged) {
      await audit(call, required ? 'second_factor_required' : 'second_factor_made_optional')
    }
    if (isChanged && required) {
      // A kept session can last for ever, and so would never reach its next sign-in.
      for (const { id } of notEnrolled) {
        await endSessions(services, { userId: id, except: caller.jti })
      }
    }
    return { required, not_enrolled: notEnrolled.length }
  }),
]
