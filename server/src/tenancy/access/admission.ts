import type { FastifyReply, FastifyRequest } from 'fastify'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { readParams } from '../../platform/http/input.ts'
import { forbidden, Refusal, unauthorized } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../companies/company-db.ts'
import type { Caller } from '../sessions/caller.ts'
import { API_KEY_PREFIX, findKeyCaller } from '../sessions/key-caller.ts'
import { reach } from '../sessions/reach.ts'
import { sessions } from '../sessions/sessions.ts'
import { callRate } from './call-rate.ts'
import { meets } from './levels.ts'
import {
  isOriginAllowed,
  isOriginKnown,
  isProvidersOrigin,
  originRefusal,
  shareReply,
} from './origins.ts'
import type { Route, SignedIn } from './route.ts'

export function bearerOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1]
}

async function identify(
  services: Services,
  { access }: Route,
  token: string | undefined,
): Promise<Caller | undefined> {
  if (!token || access === 'key') return undefined
  if (!token.startsWith(API_KEY_PREFIX)) return services.use(sessions).authenticate(token)
  return access === 'public' ? undefined : findKeyCaller(services, token)
}

function checkScope({ scopes }: Caller, { scope }: Route): void {
  if (!scopes || (scope && scopes.includes(scope))) return
  const reason = scope
    ? msg('This API key does not have the scope {scope}', { scope })
    : msg('An API key cannot make this call')
  throw new Refusal(403, 'insufficient_scope', reason)
}

/** Checks the origin, token, rate, role and company of every call, before its body is read. */
export async function admit(
  services: Services,
  route: Route,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<SignedIn | undefined> {
  const { access, endpoint } = route
  const isOpen = access === 'public' || access === 'key'
  const caller = await identify(services, route, bearerOf(request))

  if (!isOpen && !caller) {
    if (await isOriginKnown(services, request)) shareReply(request, reply)
    reply.header('www-authenticate', 'Bearer')
    throw unauthorized()
  }
  const isAllowed =
    route.anyOrigin ||
    isOriginAllowed(services, request, caller) ||
    (access === 'public' && !caller && (await isProvidersOrigin(services, request)))
  if (isAllowed) {
    shareReply(request, reply)
  } else if (!route.form) {
    // The origin check calls such a page allowed, so only this refusal can tell it what is wrong.
    if (await isOriginKnown(services, request)) shareReply(request, reply)
    throw originRefusal()
  }
  if (!caller) return undefined
  services.use(callRate)(caller, access)
  checkScope(caller, route)

  const { companyId, companyUuid } = readParams(request.params)
  const reached = await reach(services.db, caller, companyId ?? companyUuid)
  const signedIn = reached && {
    ...reached,
    db: forCompany(services.shareOfDb(reached.company.id), reached.company.id),
  }
  if (isOpen) return signedIn
  if (!signedIn || !meets(access, signedIn.caller, signedIn.company)) throw forbidden()
  if (signedIn.caller.rights === 'read_only' && endpoint.method !== 'GET' && !route.reads) {
    throw new Refusal(403, 'forbidden', msg('This session can look but not make changes'))
  }
  return signedIn
}
