import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname } from 'node:path'
import { gzipSync } from 'node:zlib'
import type { Widget } from './login-peers.ts'

const CODE: Record<string, string> = { '.js': 'text/javascript', '.css': 'text/css' }

/**
 * Serves a widget's page, files and API from one origin, gzipped and from memory. What the widget
 * does not list is fetched once from `upstream`, if there is one.
 */
export async function serveWidget({ html, files }: Widget, upstream?: string) {
  const page = `<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,"><body>${html}`
  const listed = Object.entries({ ...files, '/': page })
  const bodies = new Map(listed.map(([path, body]) => [path, gzipSync(body, { level: 9 })]))
  let codeBytes = 0

  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url!, 'http://localhost')
    if (!bodies.has(pathname) && upstream) {
      const reply = await fetch(upstream + pathname)
      if (reply.ok) bodies.set(pathname, gzipSync(await reply.arrayBuffer(), { level: 9 }))
    }
    const body = bodies.get(pathname)
    if (!body) return response.writeHead(404).end()
    const code = CODE[extname(pathname)]
    if (code) codeBytes += body.length
    const type = code ?? (pathname === '/' ? 'text/html' : 'application/json')
    response.writeHead(200, { 'content-type': type, 'content-encoding': 'gzip' }).end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    /** The script and CSS sent since the last call. */
    takeBytes() {
      const bytes = codeBytes
      codeBytes = 0
      return bytes
    },
    async stop() {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }
}
