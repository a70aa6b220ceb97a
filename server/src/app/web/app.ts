import type { AddressInfo } from 'node:net'
import helmet from '@fastify/helmet'
import fastify, { type FastifyInstance } from 'fastify'
import { sql } from 'kysely'
import { serveDnsOverHttps } from '../../sources/gateway/roaming/over-https.ts'
import { serveLive } from '../../tenancy/live/socket.ts'
import { serveMetrics } from '../metrics/serve.ts'
import { watchRequests } from '../metrics/watch-requests.ts'
import { providerSettings } from '../../platform/settings/branding.ts'
import type { Services } from '../../platform/services/services.ts'
import type { Settings } from '../../platform/settings/settings.ts'
import { errorCode, StartupError } from '../../platform/process/startup-error.ts'
import { serveApi } from './api.ts'
import { MAX_BODY_BYTES } from '../../platform/http/body-memory.ts'
import { limitConnections, limitLiveSockets } from '../../platform/http/connection-counts.ts'
import { OUTAGE_RETRY_SECONDS, sendFailure } from './failures.ts'
import type { Route } from '../../tenancy/access/route.ts'
import { headerLimits, limitSlowRequests } from '../../platform/http/slow-requests.ts'
import { serveStaticFiles } from './static-files.ts'

function contentPolicy(settings: Settings): Record<string, string[]> {
  const logo = settings.read(providerSettings).logo_url
  return {
    'default-src': ["'self'"],
    'img-src': ["'self'", 'data:', ...(logo ? [new URL(logo).origin] : [])],
    'object-src': ["'none'"],
    'base-uri': ["'none'"],
    'frame-ancestors': ["'none'"],
  }
}

export async function createApp(
  services: Services,
  routes: Route[],
  publicDir: string,
): Promise<FastifyInstance> {
  const { settings, log, db } = services
  const app = fastify({
    ...headerLimits(settings),
    bodyLimit: MAX_BODY_BYTES,
    trustProxy: settings.trustedProxies.length > 0 && settings.trustedProxies,
    frameworkErrors: (error, request, reply) => sendFailure(log, error, request, reply),
  })
  watchRequests(app, services)
  limitConnections(app, settings)
  limitSlowRequests(app, settings)
  app.setErrorHandler((error, request, reply) => sendFailure(log, error, request, reply))
  await app.register(helmet, {
    contentSecurityPolicy: { useDefaults: false, directives: contentPolicy(settings) },
    strictTransportSecurity: settings.publicUrl.startsWith('https:') && {
      includeSubDomains: false,
    },
    xFrameOptions: { action: 'deny' },
  })

  app.get('/healthz', async (_request, reply) => {
    reply.header('cache-control', 'no-store')
    try {
      await sql`select 1`.execute(db)
      return { status: 'ok' }
    } catch {
      reply.status(503).header('retry-after', OUTAGE_RETRY_SECONDS)
      return reply.send({ status: 'database_unavailable' })
    }
  })
  serveMetrics(app, services)
  await serveLive(app, services)
  limitLiveSockets(app, settings)
  await app.register((api) => serveApi(api, services, routes))
  await app.register((dns) => serveDnsOverHttps(dns, services))
  await serveStaticFiles(app, services, publicDir)
  return app
}

function listenFailure(error: unknown, { host, port }: Settings): unknown {
  const code = errorCode(error) ?? ''
  if (code === 'EADDRINUSE') {
    return new StartupError(
      `Port ${port} is taken. Stop what uses it, or set SONDE_PORT to another.`,
    )
  }
  if (code === 'EACCES') {
    return new StartupError(`Port ${port} needs privileges. Set SONDE_PORT to 1024 or above.`)
  }
  if (['EADDRNOTAVAIL', 'ENOTFOUND', 'EAI_AGAIN', 'EINVAL'].includes(code)) {
    return new StartupError(
      `Cannot listen on ${host}. Set SONDE_HOST to an address of this machine.`,
    )
  }
  return error
}

export async function listen(
  app: FastifyInstance,
  settings: Settings,
): Promise<{ port: number; close(): Promise<void> }> {
  try {
    await app.listen({ host: settings.host, port: settings.port })
  } catch (error) {
    await app.close()
    throw listenFailure(error, settings)
  }
  return {
    port: (app.server.address() as AddressInfo).port,
    close: () => app.close(),
  }
}
