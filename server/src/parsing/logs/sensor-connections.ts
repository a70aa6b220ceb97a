import type { DataSource } from '../../../../src/contract/rules/data-sources.ts'
import type { NetworkEvent } from '../events/event.ts'
import { canonicalAddress, canonicalHost } from '../events/canonical.ts'
import { contact, type ContactFields } from './contact.ts'
import type { Outcome, ParserContext } from './log-format.ts'
import { RecentMap } from '../files/recent-map.ts'
import { COUNTED_BY_NAME } from '../files/skips.ts'

/** How many events may come between two records of a connection that are to make one event. */
const MAX_HELD_EVENTS = 50_000

interface Connection {
  /** The event that its records are joined in. */
  event: NetworkEvent
  /** Set once the event is handed over. */
  batch: number | undefined
  isNamed: boolean
  hasEnded: boolean
  /** What its further requests count as their own, and so the first must not. */
  laterSent: number
  laterReceived: number
}

/**
 * Zeek and Suricata log a connection's handshake or requests, and the connection itself when it
 * ends. Where one stream has both, in either order, they make one event.
 */
export class SensorConnections {
  private readonly connections = new RecentMap<Connection>(MAX_HELD_EVENTS)
  private readonly byEvent = new Map<NetworkEvent, Connection>()
  private held: NetworkEvent[] = []
  private head = 0
  private readonly context: ParserContext
  private readonly pass: (event: NetworkEvent) => void

  /** `pass` puts an event in line with the sensor's DNS queries. All come back through `hold`. */
  constructor(context: ParserContext, pass: (event: NetworkEvent) => void) {
    this.context = context
    this.pass = pass
  }

  flow(id: string | undefined, fields: ContactFields): Outcome {
    const event = contact('firewall-log', fields)
    if ('id' in event) return event
    const key = keyOf(id, fields)
    const known = key ? this.connections.get(key) : undefined
    if (!known?.isNamed) return this.open(key, event, fields, false)
    if (!known.hasEnded) {
      addFigures(known.event, event)
      deduct(known.event, known.laterSent, known.laterReceived)
      if (known.batch !== undefined) this.context.amend(known.event, known.batch)
    }
    known.hasEnded = true
    return COUNTED_BY_NAME
  }

  handshake(id: string | undefined, fields: ContactFields): Outcome {
    return this.named('firewall-log', id, fields)
  }

  /** The client chooses its Host header and target. If they name nothing, the address still does. */
  request(id: string | undefined, fields: ContactFields & { hostPort?: string }): Outcome {
    const { host, hostPort, address = '', url = '', method = '' } = fields
    const name = host && URL.canParse(`http://${host}`) ? host : bracketed(address)
    const isWhole = /^[a-z]+:\/\//i.test(url) || method.toUpperCase() === 'CONNECT'
    const path = url.startsWith('/') ? url : url === '*' ? '/' : undefined
    const authority = hostPort ? `${name}:${hostPort}` : name
    const target = isWhole ? url : path && `http://${authority}${path}`
    const bareName = canonicalHost(name) ?? name.replace(/:\d+$/, '')
    return this.named('proxy-log', id, { ...fields, host: bareName, url: target })
  }

  /** A server that does not resolve for a client may be the company's own, asked from outside. */
  unresolved(query: NetworkEvent, server = ''): void {
    const address = canonicalAddress(server)
    if (address) this.context.perimeter.observe(query, {}, address)
  }

  /** Hands events over in order, each once its connection has both records or has waited enough. */
  hold(event: NetworkEvent): void {
    this.held.push(event)
    this.release(MAX_HELD_EVENTS)
  }

  flush(): void {
    this.release(0)
  }

  private release(keep: number): void {
    for (let event = this.held[this.head]; event; event = this.held[++this.head]) {
      const connection = this.byEvent.get(event)
      if (connection) {
        const isWhole = connection.isNamed && connection.hasEnded
        // Requests may still follow a connection that was logged first.
        const mayChange = !isWhole || event.source === 'proxy-log'
        if (mayChange && this.held.length - this.head <= keep) break
        connection.batch = this.context.perimeter.batch
        this.byEvent.delete(event)
      }
      this.context.emit(event)
    }
    if (this.head * 2 < this.held.length) return
    this.held = this.held.slice(this.head)
    this.head = 0
  }

  private named(source: DataSource, id: string | undefined, fields: ContactFields): Outcome {
    const event = contact(source, fields)
    if ('id' in event) return event
    const key = keyOf(id, fields)
    const known = key ? this.connections.get(key) : undefined
    if (!known || known.batch !== undefined) return this.open(key, event, fields, true)
    if (!known.isNamed) {
      known.isNamed = true
      addName(known.event, event)
      return COUNTED_BY_NAME
    }
    const { bytesSent = 0, bytesReceived = 0 } = event
    if (known.hasEnded) deduct(known.event, bytesSent, bytesReceived)
    known.laterSent += bytesSent
    known.laterReceived += bytesReceived
    return this.open(undefined, event, fields, true)
  }

  private open(
    key: string | undefined,
    event: NetworkEvent,
    fields: ContactFields,
    isNamed: boolean,
  ): NetworkEvent {
    if (key) {
      const connection = {
        event,
        batch: undefined,
        isNamed,
        hasEnded: !isNamed,
        laterSent: 0,
        laterReceived: 0,
      }
      this.connections.set(key, connection)
      this.byEvent.set(event, connection)
    }
    this.context.perimeter.observe(event, fields)
    this.pass(event)
    return event
  }
}

/** Suricata's ids are short enough to repeat. */
function keyOf(id: string | undefined, ends: ContactFields): string | undefined {
  return id && `${id} ${ends.client} ${ends.address} ${ends.port}`
}

function addFigures(event: NetworkEvent, flow: NetworkEvent): void {
  event.duration = flow.duration
  event.outcome = flow.outcome
  event.action ??= flow.action
  event.protocol ??= flow.protocol
  event.bytes = flow.bytes ?? event.bytes
  event.bytesSent = flow.bytesSent ?? event.bytesSent
  event.bytesReceived = flow.bytesReceived ?? event.bytesReceived
}

function addName(flow: NetworkEvent, named: NetworkEvent): void {
  const { source, destination, destinationAddress, url, method, status, user } = named
  Object.assign(flow, { source, destination, destinationAddress, url, method, status, user })
}

function deduct(event: NetworkEvent, sent: number, received: number): void {
  event.bytes &&= Math.max(0, event.bytes - sent - received)
  event.bytesSent &&= Math.max(0, event.bytesSent - sent)
  event.bytesReceived &&= Math.max(0, event.bytesReceived - received)
}

function bracketed(address: string): string {
  return address.includes(':') ? `[${address}]` : address
}
