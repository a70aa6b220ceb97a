import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import { API_PREFIX } from '../../../../src/contract/api/endpoint.ts'
import { createMemoryLease, type MemoryLease } from '../../platform/http/body-memory.ts'
import { acceptFiles, acceptForms, acceptJson } from '../../platform/http/body-parsers.ts'
import { checkInput, readParams, readQuery } from '../../platform/http/input.ts'
import { chooseLanguage, translate } from '../../platform/http/translation.ts'
import { takePriority } from '../../platform/process/give-way.ts'
import { drain } from '../../platform/services/drain.ts'
import type { Services } from '../../platform/services/services.ts'
import { admit, bearerOf } from '../../tenancy/access/admission.ts'
import { answerPreflight, isOriginKnown, originRefusal } from '../../tenancy/access/origins.ts'
import { successStatus, type Route, type SignedIn } from '../../tenancy/access/route.ts'

function departureSignal({ raw }: FastifyReply): AbortSignal {
  const controller = new AbortController()
  if (raw.destroyed) controller.abort()
  raw.once('close', () => raw.writableEnded || controller.abort())
  return controller.signal
}

function mount(app: FastifyInstance, services: Services, route: Route): void {
  mountUnder(API_PREFIX, app, services, route)
  if (route.compatible) mountUnder('', app, services, route)
}

interface Admitted {
  signedIn: SignedIn | undefined
  memory: MemoryLease
}

async function respond(
  services: Services,
  route: Route,
  request: FastifyRequest,
  reply: FastifyReply,
  { signedIn, memory }: Admitted,
): Promise<FastifyReply> {
  const { endpoint } = route
  reply.status(successStatus(route))
  const language = chooseLanguage(request.headers['accept-language'])
  const answer = await route.handle({
    ...signedIn,
    services: signedIn ? { ...services, db: services.shareOfDb(signedIn.company.id) } : services,
    params: readParams(request.params),
    query: readQuery(endpoint.query, request.query),
    body: checkInput(endpoint.body, request.body),
    file: request.raw,
    holdFile: memory.holdFile,
    signal: departureSignal(reply),
    ip: request.ip.replace(/^::ffff:(?=\d+\.)/, ''),
    bearer: bearerOf(request),
    language,
    translate: (message) => translate(language, message),
    request,
    reply,
  })
  // A route with events or a file has sent them itself.
  const isSent = answer === reply || endpoint.events || endpoint.csv || endpoint.media
  return isSent ? reply : reply.send(answer)
}

function mountUnder(prefix: string, app: FastifyInstance, services: Services, route: Route): void {
  const { endpoint } = route
  /** Calls whose handler has not begun. */
  const waiting = new WeakMap<object, Admitted>()
  const isWatched = route.access !== 'key' && (endpoint.method === 'GET' || route.reads)
  app.route({
    method: endpoint.method,
    url: prefix + endpoint.path,
    config: { compatible: route.compatible },
    async onRequest(request, reply) {
      if (isWatched) reply.raw.once('close', takePriority())
      const signedIn = await admit(services, route, request, reply)
      const memory = createMemoryLease(services)
      waiting.set(request, { signedIn, memory })
      if (endpoint.file || reply.raw.destroyed) return
      memory.holdBody(request)
      reply.raw.once('close', () => waiting.get(request)?.memory.release())
    },
    async handler(request, reply) {
      const admitted = waiting.get(request) as Admitted
      // The body is in memory until the handler ends, even if its sender has left.
      waiting.delete(request)
      const { calls } = services.use(drain)
      const responding = respond(services, route, request, reply, admitted)
      calls.add(responding)
      return responding.finally(() => {
        calls.delete(responding)
        admitted.memory.release()
      })
    },
  })
}

export async function serveApi(
  app: FastifyInstance,
  services: Services,
  routes: Route[],
): Promise<void> {
  acceptJson(app)
  app.addHook('onRequest', async ({ headers }, reply) => {
    // Many clients name a type on every call, and Fastify would refuse the empty body as bad JSON.
    const hasBody = headers['transfer-encoding'] || Number(headers['content-length'])
    if (!hasBody) delete headers['content-type']
    reply.header('cache-control', 'no-store').header('vary', 'Origin')
  })

  const openPaths = routes
    .filter((route) => route.anyOrigin)
    .map((route) => API_PREFIX + route.endpoint.path)
  app.options(`${API_PREFIX}/*`, async (request, reply) => {
    const isOpen = openPaths.includes(request.url.split('?')[0] ?? '')
    if (!isOpen && !(await isOriginKnown(services, request))) throw originRefusal()
    return answerPreflight(request, reply)
  })

  for (const route of routes) if (!route.endpoint.file && !route.form) mount(app, services, route)
  await app.register(async (forms) => {
    acceptForms(forms)
    for (const route of routes) if (route.form) mount(forms, services, route)
  })
  await app.register(async (files) => {
    acceptFiles(files)
    for (const route of routes) if (route.endpoint.file) mount(files, services, route)
  })
}
