import type { FastifyInstance } from 'fastify'
import { hasQueryHeader } from '../../../parsing/dns/query.ts'
import type { Services } from '../../../platform/services/services.ts'
import { DEFAULT_LIMITS } from '../../../resolver/limits.ts'
import { deviceSource, gatewayDirectory } from '../../../traffic/gateways/directory.ts'
import { gatewayServer } from '../server.ts'

const PATH = '/dns-query'
const MEDIA_TYPE = 'application/dns-message'
const BASE64_URL = /^[\w-]+={0,2}$/

export const DNS_QUERY_ROUTE = `${PATH}/:secret?`

interface DnsRequest {
  Params: { secret?: string }
  Querystring: { dns?: unknown }
  Body: Buffer | undefined
}

/** The proxy in front of the server ends TLS. Without one, secrets would travel in the clear. */
export function servesHttps({ settings }: Services): boolean {
  return settings.publicUrl.startsWith('https:')
}

export function httpsUrl(services: Services, secret: string): string | null {
  return servesHttps(services) ? `${services.settings.publicUrl}${PATH}/${secret}` : null
}

function decode(dns: unknown): Buffer | undefined {
  return typeof dns === 'string' && BASE64_URL.test(dns) ? Buffer.from(dns, 'base64url') : undefined
}

/** RFC 8484, for roaming devices only. Register it as a plugin, since it has its own body parser. */
export async function serveDnsOverHttps(app: FastifyInstance, services: Services): Promise<void> {
  const directory = services.use(gatewayDirectory)
  const gateway = services.use(gatewayServer)
  app.removeAllContentTypeParsers()
  app.addContentTypeParser(MEDIA_TYPE, { parseAs: 'buffer' }, (_request, body, done) =>
    done(null, body),
  )
  // The API's refusals speak of JSON. A DNS client reads only the status.
  app.setErrorHandler((error: { statusCode?: number }, _request, reply) => {
    if (!error.statusCode) throw error
    return reply.status(error.statusCode).send()
  })

  app.route<DnsRequest>({
    method: ['GET', 'POST'],
    url: DNS_QUERY_ROUTE,
    exposeHeadRoute: false,
    bodyLimit: DEFAULT_LIMITS.queryBytes,
    async onRequest({ params }, reply) {
      // An answer from an HTTP cache would be neither recorded nor blocked.
      reply.header('cache-control', 'no-store')
      const isServed =
        servesHttps(services) && directory.gatewayAt(deviceSource(params.secret ?? ''))
      if (!isServed) return reply.status(404).send()
    },
    async handler({ method, params, query, body }, reply) {
      const packet = method === 'GET' ? decode(query.dns) : body
      if (!packet) return reply.status(400).send()
      const answer = await gateway.answerOverHttps(packet, deviceSource(params.secret ?? ''))
      if (answer) return reply.type(MEDIA_TYPE).send(answer)
      if (!hasQueryHeader(packet)) return reply.status(400).send()
      return reply.status(429).header('retry-after', 1).send()
    },
  })
}
