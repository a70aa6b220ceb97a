import type { FastifyReply, FastifyRequest } from 'fastify'
import { sql } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { Caller } from '../sessions/caller.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import { Refusal } from '../../platform/http/refusal.ts'

/** The operator's origins are allowed for every call; a company's, for calls with its tokens. */
export function isOriginAllowed(
  { settings }: Services,
  { headers, host }: FastifyRequest,
  caller?: Pick<Caller, 'origins'>,
): boolean {
  const { origin } = headers
  if (origin === undefined || headers['sec-fetch-site'] === 'same-origin') return true
  const own = [settings.publicUrl, `http://${host}`, `https://${host}`]
  const listed = [...settings.allowedOrigins, ...(caller?.origins ?? [])]
  return own.includes(origin) || listed.includes(origin)
}

/** For when the company is not known: in a preflight, or after its token has lapsed. */
export async function isOriginKnown(services: Services, request: FastifyRequest): Promise<boolean> {
  if (isOriginAllowed(services, request)) return true
  const company = await services.db
    .selectFrom('companies')
    .select('id')
    .where(sql<boolean>`allowed_origins @> array[${request.headers.origin}::text]`)
    .limit(1)
    .executeTakeFirst()
  return company !== undefined
}

/** The operator has approved each provider, so its pages may also show the login. */
export async function isProvidersOrigin(
  { db }: Services,
  { headers }: FastifyRequest,
): Promise<boolean> {
  const manager = await acrossCompanies(db)
    .selectFrom('companies')
    .innerJoin('users', 'users.company_id', 'companies.id')
    .select('users.id')
    .where(sql<boolean>`allowed_origins @> array[${headers.origin}::text]`)
    .where('role', '=', 'customer_manager')
    .limit(1)
    .executeTakeFirst()
  return manager !== undefined
}

export function shareReply({ headers }: FastifyRequest, reply: FastifyReply): void {
  if (headers.origin === undefined) return
  reply.header('access-control-allow-origin', headers.origin)
  reply.header('access-control-expose-headers', 'authorization, retry-after, date')
}

export function originRefusal(): Refusal {
  const reason = msg('This page’s origin is not allowed. Add it to SONDE_ALLOWED_ORIGINS')
  return new Refusal(403, 'origin_not_allowed', reason)
}

export function answerPreflight(request: FastifyRequest, reply: FastifyReply): FastifyReply {
  shareReply(request, reply)
  return reply
    .status(204)
    .header('access-control-allow-methods', 'GET, POST, PUT, PATCH, DELETE')
    .header('access-control-allow-headers', request.headers['access-control-request-headers'] ?? '')
    .header('access-control-max-age', 7200)
    .send()
}
