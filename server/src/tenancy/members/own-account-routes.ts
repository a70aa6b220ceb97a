import { sql, type SelectQueryBuilder } from 'kysely'
import {
  changePassword,
  endOtherSessions,
  endSession,
  listSessions,
} from '../../../../src/contract/api/own-account.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import {
  validatePassword,
  validatePasswordConfirmation,
} from '../../../../src/contract/rules/validation.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Tables } from '../../platform/database/tables.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { route, type SignedIn } from '../access/route.ts'
import { limitPassword } from '../accounts/known-addresses.ts'
import { tellOfPassword } from '../accounts/notices.ts'
import { findUser } from '../accounts/reachable-user.ts'
import { audit } from '../audit/audit.ts'
import { hashPassword, isPassword } from '../sessions/credentials.ts'
import { endSessions } from '../sessions/end-sessions.ts'

const WRONG_PASSWORD = msg('This is not your current password')

/** A person's session names no company. */
function ownSessions({ db, caller }: SignedIn): SelectQueryBuilder<Tables, 'sessions', object> {
  return acrossCompanies(db)
    .selectFrom('sessions')
    .where('user_id', '=', caller.userId)
    .where('kind', '=', 'person')
}

export const ownAccountRoutes = [
  route(changePassword, { access: 'self' }, async (call) => {
    const { services, caller } = call
    const { current_password, password, password_confirmation } = call.body.user
    checkFields({
      password: validatePassword(password),
      password_confirmation: validatePasswordConfirmation(password, password_confirmation),
    })
    const { id, email, language, password_hash } = await findUser(call, caller.userId)
    // Counted with sign-ins, so that a stolen session is no better place to guess.
    const counted = await limitPassword(call, email)
    if (!(await isPassword(current_password, password_hash))) {
      checkFields({ current_password: WRONG_PASSWORD })
    }
    await counted.refund()

    const changed = await call.db
      .updateTable('users')
      .set({ password_hash: await hashPassword(password) })
      .where('id', '=', id)
      .where('password_hash', '=', password_hash)
      .returning('id')
      .executeTakeFirst()
    if (!changed) checkFields({ current_password: WRONG_PASSWORD })
    await endSessions(services, { userId: id, except: caller.jti })
    await audit(call, 'password_changed')
    await tellOfPassword(services, { email, language }, 'changed')
    services.live.publish(caller.home.id, ['audit'])
  }),

  route(listSessions, { access: 'self' }, (call) => {
    const { services, caller, query } = call
    const active = ownSessions(call)
      .where('expires_at', '>', services.clock.now())
      .selectAll()
      .orderBy(sql`jti = ${caller.jti}`, 'desc')
      .orderBy('last_used_at', 'desc')
      .orderBy('jti')
    return readPage(active, query, ({ jti, address, user_agent, created_at, last_used_at }) => ({
      jti,
      current: jti === caller.jti,
      address,
      user_agent,
      created_at: created_at.toISOString(),
      last_used_at: last_used_at.toISOString(),
    }))
  }),

  route(endSession, { access: 'self' }, async (call) => {
    const { services, caller, params } = call
    const { jti, address } = await ownSessions(call)
      .select(['jti', 'address'])
      .where(sql<boolean>`jti::text = lower(${params.uuid}::text)`)
      .executeTakeFirstOrThrow(notFound)
    await endSessions(services, { jti })
    await audit(call, 'session_ended', { address })
    services.live.publish(caller.home.id, ['audit'])
  }),

  route(endOtherSessions, { access: 'self' }, async (call) => {
    const { services, caller } = call
    await endSessions(services, { userId: caller.userId, except: caller.jti })
    await audit(call, 'other_sessions_ended')
    services.live.publish(caller.home.id, ['audit'])
  }),
]
