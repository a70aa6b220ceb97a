import type { ConnectionOutcome } from '../../../events/event.ts'
import { cellsOf, DELIMITERS } from '../../../files/csv.ts'
import { HEADER, STILL_OPEN, unreadType } from '../../../files/skips.ts'
import { fieldTime } from '../../../time/device-time.ts'
import { actionOf, emitContact, MALFORMED_RECORD } from '../../contact.ts'
import type { LogFormat, Outcome, ParserContext } from '../../log-format.ts'

const OPENING = /,\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d,[^,]*,([a-z-]+),/i
const CELL = /(?:"((?:[^"]|""|"(?![",]|$))*)"(?=,|$)|(?!")([^,]*))(,?)/y
export const EXPORT_HEADER = /Threat\/Content Type/i
/** A spreadsheet may have grouped a whole number's thousands, or given it a zero fraction. */
const GROUPED = /^\d{1,3}(?:[., ]\d{3})+$/
const ZERO_FRACTION = /^(\d+)[.,]0{1,2}$/
// Panorama fills it with the epoch's start for a firewall that sends none.
const EXACT_TIME = /,(2\d{3}-\d\d-\d\dT[\d:.]{8,18}(?:[+-]\d\d:\d\d|Z))(?:,|$)/i
const PLACEHOLDER_TIME = /^(?:19[67]\d|0000)\D/
/** The threat IDs of DNS signatures and of DNS Security, whose record names the domain asked for. */
const DNS_THREAT = /\((?:[34]\d{6}|109\d{6}|12000000)\)$/
/** As in "Suspicious DNS Query (generic:bad.example)(4000001)". */
const NAME_IN_THREAT = /:([\w-]+(?:\.[\w-]+)+)\)?\(\d+\)$/

/** Each column's position in syslog, and its names in an export. The two logs part after `action`. */
const COLUMNS = {
  received: [1, 'receive time'],
  type: [3, 'type'],
  subtype: [4, 'threat/content type'],
  generated: [6, 'generate time'],
  source: [7, 'source address'],
  destination: [8, 'destination address'],
  translatedSource: [9, 'nat source ip'],
  user: [12, 'source user'],
  application: [14, 'application'],
  fromZone: [16, 'source zone'],
  toZone: [17, 'destination zone'],
  sourcePort: [24, 'source port'],
  port: [25, 'destination port'],
  translatedPort: [26, 'nat source port'],
  protocol: [29, 'ip protocol'],
  action: [30, 'action'],
  url: [31, 'url/filename', 'url'],
  threat: [32, 'threat/content name', 'threat id'],
  bytes: [31, 'bytes'],
  bytesSent: [32, 'bytes sent'],
  bytesReceived: [33, 'bytes received'],
  start: [35, 'start time'],
  elapsed: [36, 'elapsed time (sec)'],
  endReason: [46, 'session_end_reason', 'session end reason'],
} as const

const COUNTS = new Set(['port', 'bytes', 'bytesSent', 'bytesReceived', 'elapsed'])

type Row = (column: keyof typeof COLUMNS) => string | undefined

interface Export {
  delimiter: string
  positions: Map<string, number>
}

/** Every threat record has quotes, and starting a CSV parser for each is ten times slower. */
function columnsOf(row: string): string[] {
  const count = COLUMNS.endReason[0] + 1
  const plain = row.split(',', count)
  if (!plain.some((column) => column.startsWith('"'))) return plain
  const columns: string[] = []
  CELL.lastIndex = 0
  for (let cell = CELL.exec(row); cell && columns.length < count; cell = CELL.exec(row)) {
    columns.push(cell[1]?.replaceAll('""', '"') ?? cell[2] ?? '')
    if (!cell[3]) break
  }
  return columns
}

function exportOf(header: string): Export {
  const delimiter = DELIMITERS.find((candidate) => header.includes(candidate)) ?? ','
  const written = cellsOf(header.normalize('NFKC').toLowerCase(), delimiter) ?? []
  const positions = Object.entries(COLUMNS).map(([column, [, ...names]]): [string, number] => [
    column,
    written.findIndex((name) => names.some((known) => known === name)),
  ])
  return { delimiter, positions: new Map(positions) }
}

function exportedRow(line: string, { delimiter, positions }: Export): Row | undefined {
  const cells = cellsOf(line, delimiter) ?? line.split(delimiter)
  if (cells.length <= (positions.get('type') ?? 0) || cells.length < 2) return undefined
  return (column) => {
    const cell = cells[positions.get(column) ?? -1]?.normalize('NFKC')
    if (!cell || !COUNTS.has(column)) return cell
    return GROUPED.test(cell) ? cell.replace(/\D/g, '') : cell.replace(ZERO_FRACTION, '$1')
  }
}

function realTime(text: string | undefined): string | undefined {
  return text && !PLACEHOLDER_TIME.test(text) ? text : undefined
}

/** Only the time of logging is written with its zone, so a session's start is counted back from it. */
function timeOf(
  row: Row,
  text: string,
  start: string | undefined,
  context: ParserContext,
): number | undefined {
  const { readTime, readUtcTime } = context
  const logged = realTime(row('generated')) ?? realTime(row('received'))
  const exact = fieldTime(EXACT_TIME.exec(text)?.[1], readTime)
  if (exact === undefined) return fieldTime(start, readTime) ?? fieldTime(logged, readTime)
  if (!start || start === logged) return exact
  const age = (fieldTime(logged, readUtcTime) ?? NaN) - (fieldTime(start, readUtcTime) ?? NaN)
  return age > 0 ? exact - (exact % 1000) - age : exact
}

function outcomeOf(row: Row): ConnectionOutcome | undefined {
  if (row('bytesReceived') === '0') return 'unanswered'
  if (!row('bytesReceived')) return undefined
  if (row('application') !== 'incomplete') return 'established'
  return row('endReason') === 'tcp-rst-from-server' ? 'refused' : undefined
}

function queriedName(row: Row, isSinkholed: boolean): string | undefined {
  const threat = row('threat') ?? ''
  if (!isSinkholed && !(row('port') === '53' && DNS_THREAT.test(threat))) return undefined
  return row('url')?.replace(/\/$/, '') || NAME_IN_THREAT.exec(threat)?.[1]
}

function read(row: Row, text: string, context: ParserContext): Outcome {
  const type = row('type')?.toUpperCase() ?? ''
  const isTraffic = type === 'TRAFFIC'
  if (!/^[A-Z-]+$/.test(type)) return MALFORMED_RECORD
  if (!isTraffic && type !== 'THREAT') return unreadType(type)
  if (row(isTraffic ? 'bytes' : 'url') === undefined) return MALFORMED_RECORD
  const subtype = row('subtype')?.toLowerCase()
  if (subtype === 'start') return STILL_OPEN

  const isSinkholed = row('action')?.toLowerCase() === 'sinkhole'
  const action = isSinkholed ? 'blocked' : actionOf(row('action'))
  const name = isTraffic ? undefined : queriedName(row, isSinkholed)
  const ofTraffic: Row = (column) => (isTraffic ? row(column) : undefined)
  const natAddress = row('translatedSource')
  return emitContact(context, name ? 'dns-queries' : 'firewall-log', {
    time: timeOf(row, text, realTime(ofTraffic('start')), context),
    client: row('source'),
    host: name,
    // In a DNS record that is the resolver.
    address: name ? undefined : row('destination'),
    url: subtype === 'url' ? row('url') : undefined,
    port: row('port'),
    protocol: row('protocol'),
    action,
    bytes: isTraffic ? Number(row('bytes')) : undefined,
    bytesSent: ofTraffic('bytesSent'),
    bytesReceived: ofTraffic('bytesReceived'),
    duration: ofTraffic('elapsed'),
    outcome: isTraffic && action === 'allowed' ? outcomeOf(row) : undefined,
    user: row('user'),
    ingress: row('fromZone'),
    egress: row('toZone'),
    ownAddress: natAddress,
    clientPort: row('sourcePort'),
    natAddress,
    natPort: row('translatedPort'),
  })
}

export const format: LogFormat = {
  id: 'paloalto',
  title: 'Palo Alto Networks',

  recognises: ({ message }) => OPENING.test(message) || EXPORT_HEADER.test(message),

  createParser(context) {
    let exported: Export | undefined
    return {
      claims: ({ line }) => !!exported && !!exportedRow(line, exported),

      parse({ line, message, time }) {
        const opening = OPENING.exec(message)
        if (!opening && EXPORT_HEADER.test(message)) {
          exported = exportOf(message)
          return HEADER
        }
        // Syslog's records keep their own order of columns, whatever export came before.
        const isWrapped = time !== undefined && opening !== null
        const row = exported && !isWrapped && exportedRow(line, exported)
        if (row) return read(row, line, context)
        if (!opening) return 'ignored'
        const text = message.slice(opening.index)
        const columns = columnsOf(text)
        return read((column) => columns[COLUMNS[column][0]], text, context)
      },
    }
  },
}
