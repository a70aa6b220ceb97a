import { randomUUID } from 'node:crypto'
import { errors, jwtVerify, SignJWT } from 'jose'
import { sql } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Call } from '../../platform/http/call.ts'
import { Refusal, unauthorized } from '../../platform/http/refusal.ts'
import { keys } from '../../platform/secrets/secret.ts'
import type { Services } from '../../platform/services/services.ts'
import type { Caller } from './caller.ts'
import { findCaller } from './find-caller.ts'

const EMBEDDED_LIFETIME_MS = 10 * 60_000
const IDLE_LIFETIME_MS = 30 * 60_000
const KEPT_LIFETIME_MS = 7 * 24 * 3_600_000
const MAX_USER_AGENT_LENGTH = 400

const NOT_REFRESHABLE = msg('This session cannot be extended. Ask the provider for a new token')

type Session = Pick<Caller, 'userId' | 'jti' | 'keepLogin' | 'msp'>

interface Claims {
  userId: number
  jti: string
  exp: number
}

/** What an MSP lets a technician do. */
export interface MspGrant {
  managerCompanyId: number
  /** The provider's own, for a session at all its customers. */
  companyId: number
  technician: string
  readOnly: boolean
  /** Lasts minutes and is never refreshed, so that the provider is asked again each time. */
  embedded?: boolean
}

export interface Sessions {
  begin(
    call: Pick<Call, 'ip' | 'request'>,
    userId: number,
    options?: { keepLogin?: boolean; msp?: MspGrant },
  ): Promise<{ caller: Caller; token: string }>
  /** Undefined for a token that is forged or lapsed, or whose session has ended. */
  authenticate(token: string): Promise<Caller | undefined>
  /** Earlier tokens stay good until they lapse, since other tabs may hold them. */
  refresh(session: Session): Promise<string>
  isDueForRefresh(caller: Caller): boolean
}

function lifetime(keepLogin: boolean, embedded?: boolean): number {
  if (embedded) return EMBEDDED_LIFETIME_MS
  return keepLogin ? KEPT_LIFETIME_MS : IDLE_LIFETIME_MS
}

export function sessions(services: Services): Sessions {
  const { clock, use } = services
  // A person's session names no company.
  const db = acrossCompanies(services.db)
  const key = use(keys)('session tokens')
  const nextExpiry = (keepLogin: boolean, embedded?: boolean): Date =>
    new Date(clock.now().getTime() + lifetime(keepLogin, embedded))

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
    async begin({ ip, request }, userId, { keepLogin = false, msp } = {}) {
      const jti = randomUUID()
      const now = clock.now()
      const expiry = nextExpiry(keepLogin, msp?.embedded)
      await db
        .insertInto('sessions')
        .values({
          jti,
          user_id: userId,
          kind: msp ? 'msp' : 'person',
          keep_login: keepLogin,
          address: ip,
          user_agent: request.headers['user-agent']?.slice(0, MAX_USER_AGENT_LENGTH) ?? '',
          created_at: now,
          last_used_at: now,
          expires_at: expiry,
          company_id: msp?.companyId === msp?.managerCompanyId ? null : msp?.companyId,
          manager_company_id: msp?.managerCompanyId,
          technician: msp?.technician,
          read_only: msp?.readOnly,
          embedded: msp?.embedded,
        })
        .execute()
      const caller = await findCaller(services, jti, expiry)
      if (!caller) throw unauthorized()
      return { caller, token: await sign(userId, jti, expiry) }
    },

    async authenticate(token) {
      const claims = await verify(token)
      return claims && findCaller(services, claims.jti, new Date(claims.exp * 1000))
    },

    async refresh({ userId, jti, keepLogin, msp }) {
      if (msp?.embedded) throw new Refusal(403, 'not_refreshable', NOT_REFRESHABLE)
      const expiry = nextExpiry(keepLogin)
      await db
        .updateTable('sessions')
        .set({ expires_at: sql`greatest(expires_at, ${expiry})` })
        .where('jti', '=', jti)
        .execute()
      return sign(userId, jti, expiry)
    },

    isDueForRefresh: ({ tokenExpiresAt, keepLogin, msp }) =>
      !msp?.embedded && tokenExpiresAt.getTime() - clock.now().getTime() < lifetime(keepLogin) / 2,
  }
}
