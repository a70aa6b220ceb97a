import websocket from '@fastify/websocket'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import type { WebSocket } from 'ws'
import { API_PREFIX } from '../../../../src/contract/api/endpoint.ts'
import {
  LIVE_PATH,
  liveRequest,
  type LiveReply,
  type LiveRequest,
} from '../../../../src/contract/api/live.ts'
import { ACCESS_ENDED_CHANNEL, accessKeys } from '../sessions/end-sessions.ts'
import { reach } from '../sessions/reach.ts'
import { sessions } from '../sessions/sessions.ts'
import { drain } from '../../platform/services/drain.ts'
import { isOriginAllowed } from '../access/origins.ts'
import type { Services } from '../../platform/services/services.ts'
import { customerIds, subscribe } from './subscription.ts'

const MAX_MESSAGE_BYTES = 8192
const MAX_SUBSCRIPTIONS = 200
const MAX_UNREAD_BYTES = 1024 * 1024
const HEARTBEAT_MS = 30_000
const CLOSE_TIMEOUT_MS = 1000
const CLOSE = { policy: 1008, failure: 1011, restart: 1012 }

function parse(text: string): LiveRequest | undefined {
  try {
    return liveRequest.create(JSON.parse(text))
  } catch {
    return undefined
  }
}

/** Keeps proxies from closing a quiet socket, and drops one that is dead or unused. */
function keepAlive(socket: WebSocket, isUnused: () => boolean): void {
  let answered = true
  let wasUnused = true
  const timer = setInterval(() => {
    if (!answered) return socket.terminate()
    if (wasUnused && isUnused()) return socket.close(CLOSE.policy)
    wasUnused = isUnused()
    answered = false
    socket.ping()
  }, HEARTBEAT_MS)
  socket.on('pong', () => (answered = true))
  socket.on('close', () => clearInterval(timer))
}

/** A polite close alone would wait half a minute for a peer that has vanished. */
function closeForRestart(socket: Pick<WebSocket, 'close' | 'terminate'>): void {
  socket.close(CLOSE.restart)
  setTimeout(() => socket.terminate(), CLOSE_TIMEOUT_MS).unref()
}

function serveSocket(services: Services, socket: WebSocket, upgrade: FastifyRequest): void {
  const subscriptions = new Map<number, () => void>()
  // Sessions and supervisions that ended while a token was being checked.
  let justEnded: Set<string> | undefined
  const stopListening = services.bus.subscribe(
    ACCESS_ENDED_CHANNEL,
    (key) => justEnded?.add(key),
    // The page then reconnects, is checked again and reloads.
    () => socket.close(CLOSE.restart),
  )

  function send(reply: LiveReply): void {
    if (socket.bufferedAmount > MAX_UNREAD_BYTES) socket.terminate()
    else socket.send(JSON.stringify(reply))
  }

  function drop(id: number): void {
    subscriptions.get(id)?.()
    subscriptions.delete(id)
  }

  async function handle(request: LiveRequest): Promise<void> {
    const { id } = request
    if (request.type === 'unsubscribe' || socket.readyState !== socket.OPEN) return drop(id)

    justEnded = new Set()
    const caller = await services.use(sessions).authenticate(request.token)
    const reached = caller && (await reach(services.db, caller, request.company))
    const customers = reached ? await customerIds(services, reached.caller) : []
    const revoked =
      reached && accessKeys(reached.caller, reached.company.id).some((key) => justEnded?.has(key))
    justEnded = undefined
    drop(id)
    if (socket.readyState !== socket.OPEN) return
    const ended = (): void => {
      subscriptions.delete(id)
      send({ type: 'ended', id })
    }
    if (!reached || revoked || !isOriginAllowed(services, upgrade, caller)) return ended()
    if (subscriptions.size >= MAX_SUBSCRIPTIONS) return socket.close(CLOSE.policy)

    const cancel = subscribe(
      services,
      reached.caller,
      { companyId: reached.company.id, customers },
      {
        changed: (topics) => send({ type: 'changed', id, topics }),
        ended,
      },
    )
    subscriptions.set(id, cancel)
    send({ type: 'subscribed', id })
  }

  let queue = Promise.resolve()
  let queued = 0
  socket.on('message', (data) => {
    const request = parse(String(data))
    if (!request || ++queued > 2 * MAX_SUBSCRIPTIONS) return socket.close(CLOSE.policy)
    queue = queue
      .then(() => handle(request))
      .catch((error: unknown) => {
        services.log.error('A live subscription failed', error)
        socket.close(CLOSE.failure)
      })
      .finally(() => queued--)
  })
  socket.on('close', () => {
    stopListening()
    for (const id of subscriptions.keys()) drop(id)
  })
  keepAlive(socket, () => subscriptions.size === 0)
}

export async function serveLive(app: FastifyInstance, services: Services): Promise<void> {
  await app.register(websocket, { options: { maxPayload: MAX_MESSAGE_BYTES } })
  const { signal: closing } = services.use(drain).closing
  closing.addEventListener('abort', () => app.websocketServer.clients.forEach(closeForRestart))
  app.get(API_PREFIX + LIVE_PATH, { websocket: true }, (socket, request) =>
    closing.aborted ? closeForRestart(socket) : serveSocket(services, socket, request),
  )
}
