import { randomInt } from 'node:crypto'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { connect, createServer, isIPv6, type AddressInfo, type Socket } from 'node:net'
import dnsPacket, { type DecodedPacket, type Packet, type RecordType } from 'dns-packet'

export type Transport = 'udp' | 'tcp'
export type DnsReply = DecodedPacket & { rcode: string }

/** What the default upstream gives for every A query. */
export const UPSTREAM_ANSWER = '192.0.2.1'

/** Returns the replies to send, in order. Each is laid over a NOERROR reply to the query. */
export type Responder = (query: DecodedPacket, transport: Transport) => Packet[]

export interface TestUpstream {
  host: string
  port: number
  /** As SONDE_DNS_UPSTREAM takes it. */
  address: string
  queries: { name: string; transport: Transport; packet: DecodedPacket; port: number }[]
  stop(): Promise<void>
}

export const answerEverything: Responder = (query) => {
  const { name, type } = query.questions![0]!
  return [{ answers: type === 'A' ? [{ type, name, ttl: 60, data: UPSTREAM_ANSWER }] : [] }]
}

function framed(packet: Buffer): Buffer {
  return Buffer.concat([Buffer.from([packet.length >> 8, packet.length & 0xff]), packet])
}

function onFrames(socket: Socket, receive: (packet: Buffer) => void): void {
  let held = Buffer.alloc(0)
  socket.on('data', (chunk) => {
    held = Buffer.concat([held, chunk])
    while (held.length >= 2 && held.length >= 2 + held.readUInt16BE()) {
      const end = 2 + held.readUInt16BE()
      receive(held.subarray(2, end))
      held = held.subarray(end)
    }
  })
}

/** A DNS server on loopback, on one free port for both UDP and TCP. */
export async function startUpstream(respond = answerEverything): Promise<TestUpstream> {
  const host = '127.0.0.1'
  const queries: TestUpstream['queries'] = []

  function replies(bytes: Buffer, transport: Transport, port: number): Buffer[] {
    const packet = dnsPacket.decode(bytes)
    const { id, questions } = packet
    queries.push({ name: questions![0]!.name, transport, packet, port })
    const flags = dnsPacket.RECURSION_DESIRED | dnsPacket.RECURSION_AVAILABLE
    return respond(packet, transport).map((reply) =>
      dnsPacket.encode({ type: 'response', id, flags, questions, ...reply }),
    )
  }

  const tcp = createServer((socket) => {
    socket.on('error', () => socket.destroy()).unref()
    onFrames(socket, (bytes) => {
      for (const reply of replies(bytes, 'tcp', socket.remotePort!)) socket.write(framed(reply))
    })
  })
  await once(tcp.listen(0, host), 'listening')
  const { port } = tcp.address() as AddressInfo

  const udp = createSocket('udp4', (bytes, from) => {
    for (const reply of replies(bytes, 'udp', from.port)) udp.send(reply, from.port, from.address)
  })
  async function stop(): Promise<void> {
    tcp.close()
    await new Promise<void>((resolve) => udp.close(resolve))
  }
  try {
    await once(udp.bind(port, host), 'listening')
  } catch {
    await stop()
    return startUpstream(respond)
  }
  return { host, port, address: `${host}:${port}`, queries, stop }
}

export interface Route {
  /** The loopback address to send from. Linux has all of 127.0.0.0/8. */
  from?: string
  host?: string
  transport?: Transport
}

/** Sends the packets in order on one socket, and gives the first reply. */
export function exchange(port: number, packets: Buffer[], route: Route = {}): Promise<DnsReply> {
  const { from, host = '127.0.0.1', transport = 'udp' } = route
  let close: () => void
  let timer: NodeJS.Timeout
  return new Promise<Buffer>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`No DNS reply from port ${port}`)), 30_000)
    if (transport === 'tcp') {
      const socket = connect({ port, host, localAddress: from })
      close = () => socket.destroy()
      socket.on('error', reject).on('end', () => reject(new Error('Closed without a reply')))
      onFrames(socket, resolve)
      socket.write(Buffer.concat(packets.map(framed)))
    } else {
      const socket = createSocket(isIPv6(host) ? 'udp6' : 'udp4', resolve).on('error', reject)
      close = () => socket.close()
      socket.bind(0, from, () => packets.forEach((packet) => socket.send(packet, port, host)))
    }
  })
    .then((bytes) => dnsPacket.decode(bytes) as DnsReply)
    .finally(() => {
      clearTimeout(timer)
      close()
    })
}

export function queryPacket(name: string, type: RecordType = 'A', rest: Packet = {}): Buffer {
  return dnsPacket.encode({
    type: 'query',
    id: randomInt(0x10000),
    flags: dnsPacket.RECURSION_DESIRED,
    questions: [{ name, type }],
    ...rest,
  })
}

/** Asks the DNS server on a loopback port, as `dig` would. */
export function ask(
  port: number,
  name: string,
  options: Route & { type?: RecordType } = {},
): Promise<DnsReply> {
  return exchange(port, [queryPacket(name, options.type)], options)
}
