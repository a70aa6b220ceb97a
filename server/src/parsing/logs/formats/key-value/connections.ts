import { msg } from '../../../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../../../events/event.ts'
import { DigestMap, digestOf } from '../../../files/digest-map.ts'
import { DNS_ANSWER, type Skip } from '../../../files/skips.ts'
import type { ParserContext } from '../../log-format.ts'
import type { NatSource } from '../../nat-sides.ts'
import type { Phase } from './field-table.ts'

const MAX_CONNECTIONS = 25_000
/** How far apart two records may be dated, where nothing else ties them together. */
const UPDATE_WINDOW = 60_000

const COUNTED: Skip = { skip: msg('Further records of a connection that is already counted') }

/** What tells a record's connection from others, beyond what its event holds. */
export interface Identity extends NatSource {
  phase?: Phase
  session?: string
}

interface Counted {
  event: NetworkEvent
  batch: number
  session?: string
  isOpen: boolean
}

/**
 * Counts a connection at its first record, since no other may follow. Later ones complete that
 * event.
 */
export class Connections {
  private readonly counted = new DigestMap<Counted>(MAX_CONNECTIONS)
  private readonly context: ParserContext
  private isEmpty = true

  constructor(context: ParserContext) {
    this.context = context
  }

  /** Why the record is no event of its own, if its connection has one already. */
  repeat(event: NetworkEvent, identity: Identity): Skip | undefined {
    const { phase, session, clientPort } = identity
    if (this.context.nat.isOuter(event, identity)) return COUNTED
    const isKept = phase !== 'end' || session !== undefined
    if (!phase || (this.isEmpty && !isKept)) return undefined

    const key = keyOf(event.client, clientPort, event)
    const known = this.counted.get(key)
    if (known && continues(known, event, identity)) {
      if (phase === 'end') known.isOpen = false
      if (!tellsMore(event, known.event)) {
        complete(known.event, event)
        this.context.amend(known.event, known.batch)
        return event.source === 'dns-queries' ? DNS_ANSWER : COUNTED
      }
    }
    if (isKept) {
      const { batch } = this.context.perimeter
      this.counted.set(key, { event, batch, session, isOpen: phase !== 'end' })
      this.isEmpty = false
    }
    return undefined
  }
}

function keyOf(client: string, port: string | undefined, event: NetworkEvent): number {
  const server = event.destinationAddress ?? event.destination
  return digestOf(client, port, server, String(event.destinationPort ?? event.queryType))
}

function continues(known: Counted, event: NetworkEvent, { phase, session }: Identity): boolean {
  if (session !== known.session) return false
  if (session !== undefined) return known.isOpen || phase !== 'start'
  if (!known.isOpen || phase === 'start') return false
  return phase === 'end' || Math.abs(event.time - known.event.time) <= UPDATE_WINDOW
}

/** A new name, URL or block must not depend on the first event still being at hand. */
function tellsMore(later: NetworkEvent, first: NetworkEvent): boolean {
  if (later.source === 'dns-queries') return false
  if (later.action === 'blocked' && first.action !== 'blocked') return true
  if (later.url && later.url !== first.url) return true
  return !!later.destinationAddress && later.destination !== first.destination
}

function complete(first: NetworkEvent, later: NetworkEvent): void {
  first.bytes = later.bytes ?? first.bytes
  first.bytesSent = later.bytesSent ?? first.bytesSent
  first.bytesReceived = later.bytesReceived ?? first.bytesReceived
  first.duration = later.duration ?? first.duration
  first.outcome = later.outcome ?? first.outcome
  first.user ??= later.user
  first.clientName ??= later.clientName
  first.clientMac ??= later.clientMac
  if (later.source !== 'dns-queries') return
  first.action = later.action ?? first.action
  first.responseCode = later.responseCode
  first.answers = later.answers
}
