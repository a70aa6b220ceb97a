import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

/** A partner's site. It is on `localhost` and Sonde on 127.0.0.1, so the two are cross-site. */
export async function startHostSite() {
  const pages = new Map<string, { body: string; headers: Record<string, string> }>()
  const server = createServer((request, response) => {
    const page = pages.get(new URL(request.url!, 'http://localhost').pathname)
    if (!page) return response.writeHead(request.url === '/favicon.ico' ? 204 : 404).end()
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...page.headers })
    response.end(page.body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://localhost:${(server.address() as AddressInfo).port}`

  return {
    origin,
    /** Serves a body at a path, and returns its address. */
    serve(path: string, body: string, headers: Record<string, string> = {}) {
      pages.set(path, { body, headers })
      return origin + path
    },
    async stop() {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }
}

export type HostSite = Awaited<ReturnType<typeof startHostSite>>
