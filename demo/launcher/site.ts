import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { fileURLToPath } from 'node:url'
import fastifyStatic from '@fastify/static'
import fastify, { type FastifyInstance, type FastifyReply } from 'fastify'
import type { OnStop } from './example.ts'

export interface Site {
  app: FastifyInstance
  /** Sends a file from `pages/`, with each `{{name}}` replaced by its value as text. */
  page: (reply: FastifyReply, name: string, values?: Record<string, string>) => Promise<unknown>
}

/** All that the elements need: Sonde's scripts, its API and its live socket. */
function contentSecurityPolicy(sondeUrl: string): string {
  return [
    "default-src 'self'",
    `script-src 'self' ${sondeUrl}`,
    `connect-src 'self' ${sondeUrl} ${sondeUrl.replace(/^http/, 'ws')}`,
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; ')
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** A web site of the `pages/` and `public/` folders beside a module. */
export function createSite(moduleUrl: string, sondeUrl: string): Site {
  const app = fastify()
  app.register(fastifyStatic, { root: fileURLToPath(new URL('public', moduleUrl)), index: false })
  app.addContentTypeParser(
    'application/x-www-form-urlencoded',
    { parseAs: 'string' },
    (_request, body, done) => done(null, Object.fromEntries(new URLSearchParams(String(body)))),
  )
  app.addHook('onRequest', async (_request, reply) => {
    reply.header('content-security-policy', contentSecurityPolicy(sondeUrl))
    reply.header('referrer-policy', 'same-origin').header('cache-control', 'no-store')
  })

  return {
    app,
    async page(reply, name, values) {
      const known: Record<string, string> = { sondeUrl, ...values }
      const template = await readFile(new URL(`pages/${name}.html`, moduleUrl), 'utf8')
      const html = template.replace(/{{(\w+)}}/g, (_, key: string) => escapeHtml(known[key] ?? ''))
      return reply.type('text/html; charset=utf-8').send(html)
    },
  }
}

interface Origin {
  origin: string
  serve: (app: FastifyInstance) => Promise<void>
}

/**
 * Takes a loopback port before there is a site to serve, since Sonde must be told the origin when
 * it starts. The name is `localhost` and Sonde's is 127.0.0.1, so the two are different sites.
 */
export async function reserveOrigin(port: string, onStop: OnStop): Promise<Origin> {
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new Error('DEMO_PORT must be a number from 0 to 65535.')
  }
  const server = createServer()
  await once(server.listen(Number(port), '127.0.0.1'), 'listening').catch((error: Error) => {
    throw new Error(`Port ${port} cannot be used (${error.message}). Set DEMO_PORT to another.`)
  })
  onStop(() => server.close().closeAllConnections())
  return {
    origin: `http://localhost:${(server.address() as AddressInfo).port}`,
    async serve(app) {
      await app.ready()
      server.on('request', app.routing)
    },
  }
}
