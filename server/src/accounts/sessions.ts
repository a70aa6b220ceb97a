import { randomUUID } from 'node:crypto'
import { errors, jwtVerify, SignJWT } from 'jose'
import { sql } from 'kysely'
import type { Services } from '../services.ts'
import { keys } from '../settings/secret.ts'
import type { Caller } from './caller.ts'

export const SESSION_ENDED_CHANNEL = 'session-ended'

const IDLE_LIFETIME_MS = 30 * 60_000
const KEPT_LIFETIME_MS = 7 * 24 * 3_600_000

type Session = Pick<Caller, 'userId' | 'jti' | 'keepLogin'>

interface Claims {
  userId: number
  jti: string
  exp: number
}

export interface Sessions {
  begin(userId: number, keepLogin: boolean): Promise<{ jti: string; token: string }>
  /** Undefined for a token that is forged or lapsed, or whose session has ended. */
  authenticate(token: string): Promise<Caller | undefined>
  /** Earlier tokens stay good until they lapse, since other tabs may hold them. */
  refresh(session: Session): Promise<string>
  isPastHalfLife(caller: Caller): boolean
  end(jti: string): Promise<void>
}

function lifetime(keepLogin: boolean): number {
  return keepLogin ? KEPT_LIFETIME_MS : IDLE_LIFETIME_MS
}

export function sessions({ db, bus, clock, use }: Services): Sessions {
  const key = use(keys)('session tokens')
  const nextExpiry = (keepLogin: boolean): Date =>
    new Date(clock.now().getTime() + lifetime(keepLogin))

  function sign(userId: number, jti: string, expiry: Date): Promise<string> {
    return new SignJWT({ userId, jti })
      .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
      .setIssuedAt(clock.now())
      .setExpirationTime(expiry)
      .sign(key)
  }

  async function verify(token: string): Promise<Claims | undefined> {
    try {
      const options = { algorithms: ['HS256'], currentDate: clock.now() }
      return (await jwtVerify<Claims>(token, key, options)).payload
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined
      throw error
    }
  }

  return {
    async begin(userId, keepLogin) {
      const jti = randomUUID()
      const now = clock.now()
      const expiry = nextExpiry(keepLogin)
      await db
        .deleteFrom('sessions')
        .where('user_id', '=', userId)
        .where('expires_at', '<', now)
        .execute()
      await db
        .insertInto('sessions')
        .values({
          jti,
          user_id: userId,
          keep_login: keepLogin,
          created_at: now,
          expires_at: expiry,
        })
        .execute()
      return { jti, token: await sign(userId, jti, expiry) }
    },

    async authenticate(token) {
      const claims = await verify(token)
      if (!claims) return undefined
      const { userId, jti, exp } = claims
      const row = await db
        .selectFrom('sessions')
        .innerJoin('users', 'users.id', 'sessions.user_id')
        .innerJoin('companies', 'companies.id', 'users.company_id')
        .selectAll('companies')
        .select(['users.role', 'sessions.keep_login'])
        .where('sessions.jti', '=', jti)
        .where('users.id', '=', userId)
        .executeTakeFirst()
      if (!row) return undefined
      const { role, keep_login: keepLogin, ...home } = row
      return { userId, jti, role, keepLogin, home, tokenExpiresAt: new Date(exp * 1000) }
    },

    async refresh({ userId, jti, keepLogin }) {
      const expiry = nextExpiry(keepLogin)
      await db
        .updateTable('sessions')
        .set({ expires_at: sql`greatest(expires_at, ${expiry})` })
        .where('jti', '=', jti)
        .execute()
      return sign(userId, jti, expiry)
    },

    isPastHalfLife: ({ tokenExpiresAt, keepLogin }) =>
      tokenExpiresAt.getTime() - clock.now().getTime() < lifetime(keepLogin) / 2,

    async end(jti) {
      await db.deleteFrom('sessions').where('jti', '=', jti).execute()
      bus.publish(SESSION_ENDED_CHANNEL, jti)
    },
  }
}
