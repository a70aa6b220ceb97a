import type { Crossing } from '../../../events/perimeter.ts'
import { DNS_ANSWER } from '../../../files/skips.ts'
import { MALFORMED_RECORD } from '../../contact.ts'
import type { Envelope } from '../../envelope.ts'
import type { LineParser, LogFormat, ParserContext } from '../../log-format.ts'
import type { Pairs } from '../../pairs.ts'
import { Connections } from './connections.ts'
import { valueOf, type FieldTable } from './field-table.ts'
import { outcomeByBytes, recordEvent } from './record-event.ts'
import { UnansweredQueries } from './unanswered.ts'
import { createZonedTimeReader } from './zoned-time.ts'

export interface Vendor extends Pick<LogFormat, 'id' | 'title' | 'recognises'> {
  /** Takes a recognised line apart. Undefined if it is malformed. */
  pairs(envelope: Envelope): Pairs | undefined
  /** One table, or a choice between those of the vendor's kinds of record. */
  table: FieldTable | ((pairs: Pairs) => FieldTable)
}

/** The format of a vendor whose records are key-value pairs, JSON or columns. */
export function vendorFormat(vendor: Vendor): LogFormat {
  const { id, title, recognises } = vendor
  return { id, title, recognises, createParser: (context) => createParser(vendor, context) }
}

function createParser(vendor: Vendor, context: ParserContext): LineParser {
  const readZonedTime = createZonedTimeReader(context)
  const connections = new Connections(context)
  const queries = new UnansweredQueries(context.emit)
  const withEnds = new Set<FieldTable>()

  return {
    parse(envelope) {
      if (!vendor.recognises(envelope)) return 'ignored'
      const pairs = vendor.pairs(envelope)
      if (!pairs) return MALFORMED_RECORD
      const table = typeof vendor.table === 'function' ? vendor.table(pairs) : vendor.table
      const skip = table.skip?.(pairs)
      if (skip) return skip
      const phase = table.phase?.(pairs)
      if (phase === 'end') withEnds.add(table)
      else if (phase && table.awaitsEnd && withEnds.has(table)) return table.awaitsEnd

      const stamp = valueOf(pairs, table.time)
      const zone = stamp?.includes(':') ? valueOf(pairs, table.zone) : undefined
      const event = recordEvent(table, pairs, readZonedTime(stamp, zone) ?? envelope.time)
      if ('id' in event) return event
      if (phase === 'end') event.outcome ??= outcomeByBytes(event)

      const clientPort = valueOf(pairs, table.clientPort)
      const natAddress = valueOf(pairs, table.natAddress)
      const crossing = crossingOf(table, pairs, natAddress)
      const isQuery = table.source === 'dns-queries'
      if (isQuery && phase === 'start' && withEnds.has(table)) {
        context.perimeter.observe(event, crossing)
        queries.add(event, clientPort)
        return event
      }
      const repeat = connections.repeat(event, {
        phase,
        session: valueOf(pairs, table.session),
        clientPort,
        natAddress,
        natPort: natAddress && valueOf(pairs, table.natPort),
      })
      if (repeat) return repeat

      // A proxy's clients are its users, wherever they are.
      if (table.source !== 'proxy-log') context.perimeter.observe(event, crossing)
      context.emit(event)
      return isQuery && queries.answers(event, clientPort) ? DNS_ANSWER : event
    },

    flush: () => queries.flush(),
  }
}

function crossingOf(table: FieldTable, pairs: Pairs, ownAddress: string | undefined): Crossing {
  return {
    from: table.from?.(pairs),
    ingress: valueOf(pairs, table.ingress),
    egress: valueOf(pairs, table.egress),
    ownAddress,
  }
}
