import { createSocket } from 'node:dgram'
import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import { connect, isIP, isIPv6 } from 'node:net'
import tls from 'node:tls'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { mayConnect } from '../../platform/outbound/address-rule.ts'
import { failureOf, OutboundFailure, PRIVATE_ADDRESS } from '../../platform/outbound/failure.ts'
import { outboundSettings } from '../../platform/outbound/settings.ts'
import type { Services } from '../../platform/services/services.ts'

const PORTS: Record<string, number> = { 'udp:': 514, 'tcp:': 514, 'tls:': 6514 }
const NOT_SYSLOG = msg('Enter udp://, tcp:// or tls://, then a host and an optional port.')
/** How long a receiver gets to close its side, or to object, once all is sent. */
const LINGER_MS = 2000

interface Target {
  protocol: string
  host: string
  port: number
}

function parseTarget(text: string): Target | undefined {
  if (!/^\w+:\/\/(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?\/?$/i.test(text) || !URL.canParse(text)) {
    return undefined
  }
  const { protocol, hostname, port: given } = new URL(text)
  const port = given ? Number(given) : PORTS[protocol]
  if (!port || !PORTS[protocol]) return undefined
  return { protocol, host: hostname.replace(/^\[|\]$/g, ''), port }
}

function isAllowed({ settings }: Services, address: string): boolean {
  return mayConnect(address, settings.read(outboundSettings).opened)
}

/** For a form: what is wrong with it, as far as can be told without resolving its host. */
export function syslogProblem(services: Services, url: string): Message | undefined {
  const target = parseTarget(url)
  if (!target) return NOT_SYSLOG
  return isIP(target.host) && !isAllowed(services, target.host) ? PRIVATE_ADDRESS : undefined
}

/** The socket gets the address that passed, so a name cannot change between check and use. */
async function checkedAddress(services: Services, host: string): Promise<string> {
  const found = await lookup(host, { all: true })
  const allowed = found.filter(({ address }) => isAllowed(services, address))
  // Over UDP, nothing would tell that the receiver has no IPv6.
  const chosen = allowed.find(({ family }) => family === 4) ?? allowed[0]
  if (!chosen) throw new OutboundFailure(PRIVATE_ADDRESS)
  return chosen.address
}

async function sendDatagram(address: string, port: number, message: string): Promise<void> {
  const socket = createSocket(isIPv6(address) ? 'udp6' : 'udp4')
  await new Promise<void>((resolve, reject) => {
    socket.on('error', reject)
    socket.send(message, port, address, (error) => (error ? reject(error) : resolve()))
  }).finally(() => socket.close())
}

async function sendOnStream(
  { protocol, host, port }: Target,
  address: string,
  message: string,
  signal: AbortSignal,
): Promise<void> {
  const isTls = protocol === 'tls:'
  const socket = isTls
    ? tls.connect({ host: address, port, servername: isIP(host) ? undefined : host })
    : connect({ host: address, port })
  let linger: NodeJS.Timeout | undefined
  try {
    await once(socket, isTls ? 'secureConnect' : 'connect', { signal })
    // RFC 5425 counts octets. Over plain TCP, more receivers take a line than a count.
    const frame = isTls ? `${Buffer.byteLength(message)} ${message}` : `${message}\n`
    socket.once('finish', () => (linger = setTimeout(() => socket.destroy(), LINGER_MS)))
    await once(socket.resume().end(frame), 'close', { signal })
  } finally {
    clearTimeout(linger)
    socket.destroy()
  }
}

/** Throws OutboundFailure, or the reason of `signal`. */
export async function sendSyslog(
  services: Services,
  url: string,
  message: string,
  signal: AbortSignal,
  timeoutMs: number,
): Promise<void> {
  const target = parseTarget(url)
  if (!target) throw new OutboundFailure(NOT_SYSLOG)
  const deadline = AbortSignal.timeout(timeoutMs)
  const either = AbortSignal.any([signal, deadline])
  try {
    const address = await checkedAddress(services, target.host)
    either.throwIfAborted()
    if (target.protocol === 'udp:') await sendDatagram(address, target.port, message)
    else await sendOnStream(target, address, message, either)
  } catch (error) {
    signal.throwIfAborted()
    if (deadline.aborted) throw new OutboundFailure(msg('The host took too long to answer.'))
    throw failureOf(error)
  }
}
