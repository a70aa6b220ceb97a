import { constants } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net'
import { createServer as createTlsServer, type TLSSocket } from 'node:tls'
import { frame, readFrames } from '../parsing/dns/frames.ts'
import type { SocketAddress } from '../platform/settings/socket-address.ts'
import type { Limits } from './limits.ts'
import { LINGER_MS, sourceOf, waitUntil, type Receiver, type Transport } from './receiver.ts'

const STREAM = { allowHalfOpen: true, noDelay: true }
// A resumed TLS 1.2 session does not tell the name that the client asked for.
const NO_RESUMPTION = { secureOptions: constants.SSL_OP_NO_TICKET }

/** In PEM. */
export interface Certificate {
  cert: string
  key: string
}

export interface TlsOptions {
  port: number
  certificate: Certificate
  /** The source that a server name stands for. Without one, the source is the peer's address. */
  sourceNamed(serverName: string): string | undefined
}

interface StreamListener {
  bound: AddressInfo
  close(): Promise<void>
}

export interface TlsListener extends StreamListener {
  setCertificate(certificate: Certificate): void
}

function serveConnection(
  socket: Socket,
  source: string,
  transport: Transport,
  receiver: Receiver,
  limits: Limits,
): void {
  // Only a whole query renews this, so trickling bytes cannot hold a connection open.
  const idle = setTimeout(() => socket.destroy(), limits.idleMs)
  let unanswered = 0
  function endIfDone(): void {
    if (socket.readableEnded && unanswered === 0) socket.end()
  }
  socket.on('close', () => clearTimeout(idle)).on('end', endIfDone)
  readFrames(socket, (packet) => {
    idle.refresh()
    unanswered++
    receiver.receive(packet, source, transport, (reply) => {
      unanswered--
      if (!reply || socket.writableLength > limits.unreadBytes) socket.destroy()
      else if (socket.writable) socket.write(frame(reply))
      endIfDone()
    })
  })
}

/** Listens, and holds each address to its number of connections. */
async function open(
  server: Server,
  at: SocketAddress,
  receiver: Receiver,
  limits: Limits,
): Promise<StreamListener> {
  const byAddress = new Map<string, Set<Socket>>()
  server.prependListener('connection', (socket: Socket) => {
    socket.on('error', () => socket.destroy())
    const address = sourceOf(socket.remoteAddress ?? '')
    const held = byAddress.get(address) ?? new Set()
    if (!address || held.size >= limits.connectionsPerSource) return void socket.destroy()
    byAddress.set(address, held.add(socket))
    socket.on('close', () => {
      held.delete(socket)
      if (held.size === 0) byAddress.delete(address)
    })
  })
  server.maxConnections = limits.connections
  await once(server.listen(at), 'listening')
  server.on('error', receiver.onError)

  async function close(): Promise<void> {
    const closed = once(server.close(), 'close')
    const sockets = [...byAddress.values()].flatMap((held) => [...held])
    for (const socket of sockets) socket.destroySoon()
    await waitUntil(() => byAddress.size === 0, LINGER_MS)
    for (const socket of sockets) socket.destroy()
    await closed
  }
  return { bound: server.address() as AddressInfo, close }
}

export function listenTcp(
  at: SocketAddress,
  receiver: Receiver,
  limits: Limits,
): Promise<StreamListener> {
  let unknownConnections = 0
  const server = createServer(STREAM, (socket) => {
    if (socket.destroyed) return
    const source = sourceOf(socket.remoteAddress ?? '')
    if (!receiver.serves(source)) {
      if (unknownConnections >= limits.unknownSourceConnections) return void socket.destroy()
      unknownConnections++
      socket.on('close', () => unknownConnections--)
    }
    serveConnection(socket, source, 'tcp', receiver, limits)
  })
  return open(server, at, receiver, limits)
}

/** RFC 7858. A source that is not served has nothing to prove here, so it holds no connection. */
export async function listenTls(
  host: string,
  { port, certificate, sourceNamed }: TlsOptions,
  receiver: Receiver,
  limits: Limits,
): Promise<TlsListener> {
  const handshakeTimeout = limits.handshakeMs
  const tls = createTlsServer({ ...NO_RESUMPTION, ...certificate, handshakeTimeout })
  tls.on('tlsClientError', (_error, socket) => socket.destroy())
  tls.on('secureConnection', (socket: TLSSocket & { servername?: string | false | null }) => {
    socket.on('error', () => socket.destroy())
    const source = sourceNamed(socket.servername || '') ?? sourceOf(socket.remoteAddress ?? '')
    if (source && receiver.serves(source)) serveConnection(socket, source, 'tls', receiver, limits)
    else socket.destroy()
  })
  // A connection over its address's limit costs no handshake.
  const server = createServer(
    STREAM,
    (socket) => socket.destroyed || tls.emit('connection', socket),
  )
  return {
    ...(await open(server, { host, port }, receiver, limits)),
    setCertificate: (next) => tls.setSecureContext({ ...NO_RESUMPTION, ...next }),
  }
}
