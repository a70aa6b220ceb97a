import { msg } from '../../../src/core/i18n/message.ts'
import { refreshToken, signIn, signOut, validateToken } from '../../../src/core/wire/sign-in.ts'
import { Refusal } from '../http/refusal.ts'
import { route } from '../http/route.ts'
import { isPassword, normalizeEmail } from './credentials.ts'
import { presentUser } from './present.ts'
import { sessions } from './sessions.ts'

export const signInRoutes = [
  route(signIn, { access: 'public' }, async ({ services, body }) => {
    const { db } = services
    const account = await db
      .selectFrom('users')
      .select(['id', 'password_hash'])
      .where('email', '=', normalizeEmail(body.user.email))
      .executeTakeFirst()
    if (!(await isPassword(body.user.password, account?.password_hash)) || !account) {
      throw new Refusal(401, 'invalid_credentials', msg('Invalid email or password'))
    }

    const row = await db
      .updateTable('users')
      .set((column) => ({ sign_in_count: column('sign_in_count', '+', 1) }))
      .where('id', '=', account.id)
      .returningAll()
      .executeTakeFirstOrThrow()
    const company = await db
      .selectFrom('companies')
      .selectAll()
      .where('id', '=', row.company_id)
      .executeTakeFirstOrThrow()
    const { jti, token } = await services.use(sessions).begin(row.id, body.keep_login ?? false)
    const user = presentUser(row, company, jti)
    return { user, token, is2FA: false, company: user.company }
  }),

  route(signOut, { access: 'user' }, async ({ services, caller }) => {
    await services.use(sessions).end(caller.jti)
    return { data: { success: true } }
  }),

  route(validateToken, { access: 'user' }, async ({ services, caller }) => {
    const { isPastHalfLife, refresh } = services.use(sessions)
    return isPastHalfLife(caller) ? { token: await refresh(caller) } : {}
  }),

  route(refreshToken, { access: 'user' }, async ({ services, caller }) => ({
    data: { token: await services.use(sessions).refresh(caller) },
  })),
]
