import type { FastifyInstance, FastifyReply } from 'fastify'
import { API_PREFIX } from '../../../src/core/wire/endpoint.ts'
import type { Services } from '../services.ts'
import { admit, bearerOf } from './admission.ts'
import { checkInput, readParams, readQuery } from './input.ts'
import { answerPreflight, isOriginKnown, originRefusal } from './origins.ts'
import { FORM_TYPE, successStatus, type Route, type SignedIn } from './route.ts'
import { chooseLanguage, translate } from './translation.ts'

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

function mountUnder(prefix: string, app: FastifyInstance, services: Services, route: Route): void {
  const { endpoint } = route
  const admitted = new WeakMap<object, SignedIn | undefined>()
  app.route({
    method: endpoint.method,
    url: prefix + endpoint.path,
    config: { compatible: route.compatible },
    async onRequest(request, reply) {
      admitted.set(request, await admit(services, route, request, reply))
    },
    async handler(request, reply) {
      reply.status(successStatus(route))
      const language = chooseLanguage(request.headers['accept-language'])
      const answer = await route.handle({
        ...admitted.get(request),
        services,
        params: readParams(request.params),
        query: readQuery(endpoint.query, request.query),
        body: checkInput(endpoint.body, request.body),
        file: request.raw,
        signal: departureSignal(reply),
        ip: request.ip.replace(/^::ffff:(?=\d+\.)/, ''),
        bearer: bearerOf(request),
        language,
        translate: (message) => translate(language, message),
        request,
        reply,
      })
      // A route with events has sent them itself.
      return answer === reply || endpoint.events ? reply : reply.send(answer)
    },
  })
}

export async function serveApi(
  app: FastifyInstance,
  services: Services,
  routes: Route[],
): Promise<void> {
  app.removeContentTypeParser('text/plain')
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
    forms.addContentTypeParser(FORM_TYPE, { parseAs: 'string' }, (_request, text, done) =>
      done(null, Object.fromEntries(new URLSearchParams(text as string))),
    )
    for (const route of routes) if (route.form) mount(forms, services, route)
  })
  await app.register(async (files) => {
    files.removeAllContentTypeParsers()
    files.addContentTypeParser('*', (_request, _bytes, done) => done(null))
    for (const route of routes) if (route.endpoint.file) mount(files, services, route)
  })
}
