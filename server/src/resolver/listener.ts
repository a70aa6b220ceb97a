import { createSocket, type RemoteInfo } from 'node:dgram'
import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { setImmediate } from 'node:timers/promises'
import type { Limits } from './limits.ts'
import { createOutbox } from './outbox.ts'
import type { SocketAddress } from '../platform/settings/socket-address.ts'
import { LINGER_MS, sourceOf, waitUntil, type Receiver } from './receiver.ts'
import { listenTcp, listenTls, type TlsListener, type TlsOptions } from './stream-listeners.ts'

const FREE_PORT_ATTEMPTS = 20
const RECEIVE_BUFFER_BYTES = 4 * 1024 * 1024

export interface Listener {
  address: SocketAddress
  /** For a query that arrived some other way. */
  receive: Receiver['receive']
  /** Adds DNS over TLS, which drains and closes with the rest. */
  addTls(options: TlsOptions): Promise<TlsListener>
  /** Takes no more queries, and waits a limited time for the replies to those that it has taken. */
  drain(): Promise<void>
  close(): Promise<void>
}

async function listenUdp(at: AddressInfo, receiver: Receiver): Promise<() => Promise<void>> {
  const family = at.family === 'IPv6' ? 6 : 4
  const socket = createSocket({
    type: `udp${family}`,
    // Every address here is a literal; the default look-up would cost each reply a tick.
    lookup: (host, _options, found) => found(null, host, family),
  })
  const send = createOutbox(({ reply, to }: { reply: Buffer; to: RemoteInfo }) => {
    try {
      socket.send(reply, to.port, to.address)
    } catch (error) {
      receiver.onError(error)
    }
  })
  socket.on('message', (packet, from) => {
    // Nothing can be sent to port 0, and trying throws.
    if (from.port === 0) return
    receiver.receive(packet, sourceOf(from.address), 'udp', (reply) => {
      if (reply) send({ reply, to: from })
    })
  })
  const listening = once(socket, 'listening')
  socket.bind(at.port, at.address)
  await listening.catch((error: unknown) => {
    socket.close()
    throw error
  })
  socket.on('error', receiver.onError)
  try {
    socket.setRecvBufferSize(RECEIVE_BUFFER_BYTES)
  } catch {
    // Some systems refuse a large buffer. The default one only drops more of a burst.
  }
  return async () => {
    // The outbox is empty by then.
    await setImmediate()
    await waitUntil(() => socket.getSendQueueCount() === 0, LINGER_MS)
    socket.close()
  }
}

/** Listens on one port for both UDP and TCP. Port 0 picks one that is free for both. */
export async function listen(
  at: SocketAddress,
  receiver: Receiver,
  limits: Limits,
): Promise<Listener> {
  const { address: host } = await lookup(at.host)
  let unanswered = 0
  let isDraining = false
  const counted: Receiver = {
    ...receiver,
    receive(packet, source, transport, reply) {
      if (isDraining) return
      unanswered++
      receiver.receive(packet, source, transport, (response) => {
        unanswered--
        reply(response)
      })
    },
  }

  for (let attempt = 1; ; attempt++) {
    const tcp = await listenTcp({ host, port: at.port }, counted, limits)
    try {
      const closeUdp = await listenUdp(tcp.bound, counted)
      const closers = [closeUdp, tcp.close]
      return {
        address: { host, port: tcp.bound.port },
        receive: counted.receive,
        async addTls(options) {
          const tls = await listenTls(host, options, counted, limits)
          closers.push(tls.close)
          return tls
        },
        drain() {
          isDraining = true
          return waitUntil(() => unanswered === 0, limits.drainMs)
        },
        async close() {
          await Promise.all(closers.map((close) => close()))
        },
      }
    } catch (error) {
      await tcp.close()
      if (at.port !== 0 || attempt === FREE_PORT_ATTEMPTS) throw error
    }
  }
}
