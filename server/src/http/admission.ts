import type { FastifyReply, FastifyRequest } from 'fastify'
import { reachableCompany, type CompanyReference } from '../accounts/caller.ts'
import { sessions } from '../accounts/sessions.ts'
import type { Services } from '../services.ts'
import { readParams } from './input.ts'
import { isOriginAllowed, isOriginKnown, originRefusal, shareReply } from './origins.ts'
import { forbidden, unauthorized } from './refusal.ts'
import type { Route, SignedIn } from './route.ts'

/** Checks the origin, token, role and company of every call, before its body is read. */
export async function admit(
  services: Services,
  route: Route,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<SignedIn | undefined> {
  const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1]
  const caller = token ? await services.use(sessions).authenticate(token) : undefined

  if (route.access !== 'public' && !caller) {
    if (await isOriginKnown(services, request)) shareReply(request, reply)
    reply.header('www-authenticate', 'Bearer')
    throw unauthorized()
  }
  if (!route.anyOrigin && !isOriginAllowed(services, request, caller)) throw originRefusal()
  shareReply(request, reply)
  if (!caller) return undefined

  const { companyId, companyUuid } = readParams(request.params)
  const company = reachableCompany(caller, { id: companyId, uuid: companyUuid } as CompanyReference)
  if (!company || (route.access === 'admin' && caller.role !== 'admin')) throw forbidden()
  return { caller, company }
}
