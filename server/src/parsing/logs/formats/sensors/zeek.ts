import { msg } from '../../../../../../src/contract/i18n/message.ts'
import type { ContactFields } from '../../contact.ts'
import { escapeBlanks } from '../../../events/canonical.ts'
import { addAnswers, DnsExchanges } from '../../dns-exchanges.ts'
import { dnsQuery } from '../../dns-query.ts'
import type { LineParser, LogFormat, Outcome, ParserContext } from '../../log-format.ts'
import type { Side } from '../../../events/perimeter.ts'
import { jsonRecord, listOf, MALFORMED_JSON, textOf, timeOf, type Fields } from '../../record.ts'
import { SensorConnections } from '../../sensor-connections.ts'
import { digestOf } from '../../../files/digest-map.ts'
import { DNS_ANSWER, NO_QUESTION, unreadType } from '../../../files/skips.ts'
import { splitAt } from '../../../files/split.ts'
import type { ConnectionOutcome } from '../../../events/event.ts'
import { isZeekDhcp, zeekLeases } from './sensor-leases.ts'

const DIRECTIVE = /^#(?:separator|set_separator|empty_field|unset_field|fields(?=\W+ts\b))\b/i
const FIELDS = /^#fields([\t,;|]| +)(.*)/i
const TSV_ROW = /^\d{10}\.\d{6}\tC\w+\t/
const PATH = /^#path\W+(\w+)/i
const SECONDS = /^\d{1,9}(?:\.\d+)?$/
/** By `conn_state`. In the other states, Zeek did not see how the connection began. */
const OUTCOMES = new Map<string, ConnectionOutcome>([
  ['S0', 'unanswered'],
  ['SH', 'unanswered'],
  ['RSTOS0', 'unanswered'],
  ['REJ', 'refused'],
  ['S1', 'established'],
  ['S2', 'established'],
  ['S3', 'established'],
  ['SF', 'established'],
  ['RSTO', 'established'],
  ['RSTR', 'established'],
])

/** A boolean is T or F in a row, and unset where Zeek was not told the answer. */
function flagOf(value: unknown): boolean | undefined {
  if (typeof value === 'boolean') return value
  const text = textOf(value)
  return text === undefined ? undefined : /^t/i.test(text)
}

/** With neither end local, `Site::local_nets` does not cover this network. */
function sideOf(record: Fields): Side | undefined {
  if (flagOf(record.get('local_orig'))) return 'inside'
  return flagOf(record.get('local_resp')) ? 'outside' : undefined
}

function isZeek(record: Fields | undefined): record is Fields {
  if (!record) return false
  return record.has('uid') ? record.has('id.orig_h') : record.has('uids') && isZeekDhcp(record)
}

function rowOf(columns: Map<string, number>, cells: string[]): Fields {
  return {
    has: (name) => columns.has(name),
    get(name) {
      const index = columns.get(name)
      return index === undefined ? undefined : cells[index]
    },
  }
}

function createParser(context: ParserContext): LineParser {
  const { readTime } = context
  const exchanges: DnsExchanges = new DnsExchanges((event) => connections.hold(event))
  const connections = new SensorConnections(context, (event) => exchanges.pass(event))
  const readDhcp = zeekLeases(context)
  let path: string | undefined
  let header:
    { separator: string | RegExp; names: string[]; columns: Map<string, number> } | undefined

  /** A sandbox's clock may start at zero, and a short number is then no spreadsheet's date. */
  function timeIn(record: Fields): number | undefined {
    const text = textOf(record.get('ts'))
    return text && SECONDS.test(text) ? Math.floor(Number(text) * 1000) : timeOf(text, readTime)
  }

  function readDns(record: Fields): Outcome {
    const text = (name: string): string | undefined => textOf(record.get(name))
    const [name, type] = [text('query'), text('qtype_name')]
    const event = dnsQuery(timeIn(record), text('id.orig_h'), escapeBlanks(name ?? '.'), type)
    if ('id' in event) return event
    const key = digestOf(text('uid'), text('trans_id'), event.destination)
    // A row with no type is an answer that Zeek did not pair, such as a repeated one.
    const query = type ? undefined : exchanges.find(key, event.time)
    addAnswers(query ?? event, text('rcode_name'), listOf(record.get('answers'), ','))
    if (query) return DNS_ANSWER
    if (!name) return NO_QUESTION
    if (flagOf(record.get('ra')) === false) connections.unresolved(event, text('id.resp_h'))
    exchanges.open(key, event)
    return event
  }

  function read(record: Fields): Outcome {
    if (isZeekDhcp(record)) return readDhcp(record, timeIn(record))
    if (record.has('query') || record.has('trans_id')) return readDns(record)
    const text = (name: string): string | undefined => textOf(record.get(name))
    const has = (...names: string[]): boolean => names.some((name) => record.has(name))
    const id = text('uid')
    // Added to in place: spreading it would cost a fifth of the reading.
    const ends: ContactFields = {
      time: timeIn(record),
      client: text('id.orig_h'),
      address: text('id.resp_h'),
      port: text('id.resp_p'),
      from: sideOf(record),
    }
    if (has('trans_depth') && has('uri', 'status_code')) {
      return connections.request(
        id,
        Object.assign(ends, {
          host: text('host'),
          url: text('uri'),
          method: text('method'),
          status: text('status_code'),
          user: text('username'),
          bytesSent: text('request_body_len'),
          bytesReceived: text('response_body_len'),
        }),
      )
    }
    if (has('conn_state', 'orig_bytes', 'orig_pkts')) {
      const protocol = text('proto')
      return connections.flow(
        id,
        Object.assign(ends, {
          protocol,
          // For ICMP the ports are the message's type and code.
          port: /^(?:tcp|udp)$/i.test(protocol ?? '') ? ends.port : undefined,
          bytesSent: text('orig_bytes'),
          bytesReceived: text('resp_bytes'),
          duration: text('duration'),
          outcome: OUTCOMES.get(text('conn_state')?.toUpperCase() ?? ''),
        }),
      )
    }
    if (has('server_name', 'ssl_history', 'established')) {
      const protocol = has('client_initial_dcid') ? 'udp' : 'tcp'
      return connections.handshake(id, Object.assign(ends, { protocol, host: text('server_name') }))
    }
    return unreadType(text('_path') ?? path ?? '')
  }

  return {
    claims: ({ payload }) =>
      !!header && payload.split(header.separator).length >= header.names.length,

    parse({ message, payload }) {
      if (message.startsWith('{')) {
        const record = jsonRecord(message)
        return isZeek(record) ? read(record) : record ? 'ignored' : MALFORMED_JSON
      }
      if (payload.startsWith('#')) {
        const [, gap, names] = FIELDS.exec(payload) ?? []
        if (gap && names) {
          const separator = gap.startsWith(' ') ? / +/ : gap
          const lower = names.toLowerCase().split(separator)
          header = {
            separator,
            names: lower,
            columns: new Map(lower.map((name, at) => [name, at])),
          }
        }
        path = PATH.exec(payload)?.[1] ?? path
        return 'ignored'
      }
      if (!header)
        return TSV_ROW.test(payload) ? msg('No line above this one names the columns.') : 'ignored'
      const cells = splitAt(payload, header.separator)
      if (cells.length === 1) return 'ignored'
      if (cells.length !== header.names.length) {
        return msg('The row does not have one cell for each column.')
      }
      return read(rowOf(header.columns, cells))
    },

    flush() {
      exchanges.flush()
      connections.flush()
    },
  }
}

export const format: LogFormat = {
  id: 'zeek',
  title: 'Zeek',
  recognises: ({ message, payload }) =>
    DIRECTIVE.test(payload) || TSV_ROW.test(payload) || isZeek(jsonRecord(message)),
  createParser,
}
