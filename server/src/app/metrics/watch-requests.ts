import { randomUUID } from 'node:crypto'
import type { FastifyInstance } from 'fastify'
import { API_PREFIX } from '../../../../src/contract/api/endpoint.ts'
import { LIVE_PATH } from '../../../../src/contract/api/live.ts'
import { logSettings } from '../../platform/logging/settings.ts'
import type { Services } from '../../platform/services/services.ts'
import { metrics } from '../../platform/services/metrics.ts'
import { DNS_QUERY_ROUTE } from '../../sources/gateway/roaming/over-https.ts'

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']
/** Asked every few seconds, they would bury the rest of the log. */
const PROBES = ['/healthz', '/readyz', '/metrics', DNS_QUERY_ROUTE]
/** As in nginx: the caller left before the reply was sent. */
const ABANDONED = 499

/**
 * Gives each request an id, counts it and logs it. Only the route's pattern is used, since a path
 * or a query can hold a token. Add this before any hook that can refuse a request.
 */
export function watchRequests(app: FastifyInstance, services: Services): void {
  const { countRequest } = services.use(metrics)
  const { format, requests } = services.settings.read(logSettings)
  const isLogged = requests ?? format === 'json'

  app.addHook('onRequest', (request, reply, done) => {
    request.id = randomUUID()
    // A live socket lasts for hours, and has a gauge of its own.
    if (request.routeOptions.url === API_PREFIX + LIVE_PATH) return done()
    const startedAt = performance.now()
    const { id, ip } = request
    const { raw } = reply
    raw.setHeader('x-request-id', id)
    raw.once('close', () => {
      const elapsed = performance.now() - startedAt
      const method = METHODS.includes(request.method) ? request.method : 'OTHER'
      const route = request.routeOptions.url ?? 'unmatched'
      const status = raw.writableEnded ? raw.statusCode : ABANDONED
      countRequest(method, route, status, elapsed / 1000)
      if (!isLogged || (status === 200 && PROBES.includes(route))) return
      const duration_ms = Math.round(elapsed)
      services.log.info('Request', { request_id: id, method, route, status, duration_ms, ip })
    })
    done()
  })
}
