import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export const chunk = (content: string | null, finish_reason: string | null = null) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`

export const FINISH = `${chunk(null, 'stop')}data: [DONE]\n\n`

export const streaming = (response: ServerResponse) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' })

interface Received {
  path?: string
  headers: IncomingHttpHeaders
  body: { messages: { role: string; content: string }[] }
}

/** A loopback server that speaks the chat completions protocol, as `respond` tells it to. */
export async function startModel() {
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Received['body']
    model.requests.push({ path: request.url, headers: request.headers, body })
    model.respond(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [] as Received[],
    respond: (response: ServerResponse): unknown =>
      streaming(response).end(chunk('Fine.') + FINISH),
    stop() {
      server.close()
      server.closeAllConnections()
    },
  }
  return model
}
