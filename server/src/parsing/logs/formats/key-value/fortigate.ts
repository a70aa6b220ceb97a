import { sideNamed } from '../../../events/perimeter.ts'
import { cellsOf } from '../../../files/csv.ts'
import { numberOf } from '../../../files/number.ts'
import { STILL_OPEN, unreadType } from '../../../files/skips.ts'
import { delimitedPairs, firstOf, quotedPairs, withValues, type Pairs } from '../../pairs.ts'
import { dateAndTime, wordOf, type FieldTable } from './field-table.ts'
import { markedBy } from './siem-header.ts'
import { vendorFormat } from './vendor-format.ts'

const INTERIM_STATISTICS = 20
const CEF_TYPE = /^(traffic|utm|dns|event|anomaly)(?::([\w-]+)|$)/i

/** The keys that FortiOS renames in CEF. It puts a prefix before the rest. */
const CEF_KEYS = new Map(
  Object.entries({
    srcip: ['src', 'c6a2'],
    srcport: ['spt'],
    srcname: ['shost'],
    srcmac: ['smac'],
    srcintf: ['deviceinboundinterface'],
    dstip: ['dst', 'c6a3'],
    dstport: ['dpt'],
    dstintf: ['deviceoutboundinterface'],
    hostname: ['dhost'],
    url: ['request'],
    user: ['duser', 'suser'],
    action: ['act'],
    sentbyte: ['out'],
    rcvdbyte: ['in'],
    transip: ['sourcetranslatedaddress'],
    transport: ['sourcetranslatedport'],
    eventtime: ['rt', 'start'],
  }),
)

const COMMON = {
  // Only `eventtime` is the same in every zone.
  time: (pairs) => pairs.get('eventtime') ?? dateAndTime(pairs),
  zone: ['tz'],
  client: ['srcip'],
  clientPort: ['srcport'],
  clientName: ['srcname'],
  clientMac: ['srcmac'],
  user: ['user', 'unauthuser'],
  protocol: ['proto'],
  action: ['utmaction', 'action'],
  from: (pairs) => sideNamed(pairs.get('srcintfrole')),
  ingress: ['srcintf'],
  egress: ['dstintf'],
} satisfies Partial<FieldTable>

const UTM: FieldTable = {
  ...COMMON,
  source: 'firewall-log',
  host: ['hostname', 'dstname', 'sni'],
  address: ['dstip'],
  port: ['dstport'],
  url: ['url'],
  method: ['httpmethod'],
  bytesSent: ['sentbyte'],
  bytesReceived: ['rcvdbyte'],
}

const TRAFFIC: FieldTable = {
  ...UTM,
  host: ['hostname', 'dstname'],
  method: undefined,
  datedByEnd: true,
  duration: ['duration'],
  outcome: (pairs) =>
    pairs.get('action') === 'server-rst' && pairs.get('rcvdpkt') === '1' ? 'refused' : undefined,
  natAddress: ['transip'],
  natPort: ['transport'],
  phase(pairs) {
    if (wordOf(pairs, 'action') === 'start') return 'start'
    return numberOf(pairs.get('logid')) === INTERIM_STATISTICS ? 'update' : 'end'
  },
  awaitsEnd: STILL_OPEN,
}

const DNS: FieldTable = {
  ...COMMON,
  source: 'dns-queries',
  host: ['qname'],
  queryType: ['qtype'],
  responseCode: ['rcode'],
  answers: ['ipaddr'],
  blocking: /redirect/i,
  phase: (pairs) => (wordOf(pairs, 'eventtype', 'subtype') === 'dns-query' ? 'start' : 'end'),
}

const OTHER: FieldTable = { ...UTM, skip: (pairs) => unreadType(wordOf(pairs, 'type')) }

export function fortigateTable(pairs: Pairs): FieldTable {
  const type = wordOf(pairs, 'type')
  if (type === 'traffic') return TRAFFIC
  if (type === 'dns') return DNS
  // With no type, the record is cut short.
  if (type && type !== 'utm') return OTHER
  return pairs.get('qname') || wordOf(pairs, 'subtype') === 'dns' ? DNS : UTM
}

/** A FortiGate's or a FortiAnalyzer's CEF record under FortiOS's own keys, if it has a type. */
export function fortigateCefPairs(cef: Pairs): Pairs | undefined {
  const [, type, subtype] =
    CEF_TYPE.exec(cef.get('cat') ?? '') ?? CEF_TYPE.exec(cef.get('header.name') ?? '') ?? []
  if (!type) return undefined
  const pairs: Pairs = {
    get: (key) => firstOf(cef, [`ftntfgt${key}`, `ad.${key}`, key, ...(CEF_KEYS.get(key) ?? [])]),
  }
  return withValues(pairs, { 'header.type': type, type, subtype })
}

export const format = vendorFormat({
  id: 'fortigate',
  title: 'FortiGate',
  recognises: markedBy(/\blogid="{0,2}\d{10}\b/i),
  pairs({ message }) {
    if (!message.startsWith('"')) return quotedPairs(message)
    // FortiAnalyzer's CSV download has one pair in each cell.
    const cells = cellsOf(message, ',')
    return cells && delimitedPairs(cells.join('\n'), '\n')
  },
  table: fortigateTable,
})
