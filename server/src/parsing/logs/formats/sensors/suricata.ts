import { parseServiceBinding } from '../../../dns/service-binding.ts'
import type { ContactFields } from '../../contact.ts'
import { escapeBlanks } from '../../../events/canonical.ts'
import { addAnswers, DnsExchanges } from '../../dns-exchanges.ts'
import { dnsQuery } from '../../dns-query.ts'
import type { LineParser, LogFormat, Outcome, ParserContext } from '../../log-format.ts'
import {
  flatten,
  jsonRecord,
  listOf,
  MALFORMED_JSON,
  textOf,
  timeOf,
  type LogRecord,
} from '../../record.ts'
import { SensorConnections } from '../../sensor-connections.ts'
import { digestOf } from '../../../files/digest-map.ts'
import { DNS_ANSWER, unreadType } from '../../../files/skips.ts'
import { suricataLeases } from './sensor-leases.ts'
import { figuresOf } from './suricata-flow.ts'

const ANSWER = /^(?:answer|response)$/i
const HOST_RECORD = /^(?:A|AAAA|CNAME|DNAME)$/i
const SERVICE_RECORD = /^(?:HTTPS|SVCB)$/i
const EVE_FIELDS =
  'flow_id dhcp.type dns.type stats.uptime flow.start tls.version tls.sni http.url'.split(' ')
const CONNECTION_TYPES = new Set(['flow', 'tls', 'quic', 'http'])

function isEve(record: LogRecord | undefined): record is LogRecord {
  if (!record?.has('event_type')) return false
  return EVE_FIELDS.some((name) => record.has(name))
}

function membersOf(value: unknown): LogRecord[] {
  return Array.isArray(value) ? value.map(flatten) : []
}

/** Version 1 has one record a line. Later ones list them, group them by type, or both. */
function hostsIn(record: LogRecord): string[] {
  const single = flatten({ rrtype: record.get('dns.rrtype'), rdata: record.get('dns.rdata') })
  const listed = [single, ...membersOf(record.get('dns.answers'))].flatMap((answer) => {
    const [type = '', data = ''] = [textOf(answer.get('rrtype')), textOf(answer.get('rdata'))]
    if (SERVICE_RECORD.test(type)) return parseServiceBinding(data)
    return HOST_RECORD.test(type) ? data : []
  })
  const grouped = ['cname', 'a', 'aaaa'].map((type) => record.get(`dns.grouped.${type}`))
  return [...listed, ...grouped.flatMap((hosts) => listOf(hosts, ','))]
}

function createParser(context: ParserContext): LineParser {
  const { readTime } = context
  const exchanges: DnsExchanges = new DnsExchanges((event) => connections.hold(event))
  const connections = new SensorConnections(context, (event) => exchanges.pass(event))
  const readDhcp = suricataLeases(context)

  function readDns(record: LogRecord): Outcome {
    const text = (name: string): string | undefined => textOf(record.get(name))
    const isAnswer = ANSWER.test(text('dns.type') ?? '')
    // Versions differ in which way round they write an answer's ends.
    const isReversed = isAnswer && text('dest_port') !== '53'
    const client = text(isReversed ? 'dest_ip' : 'src_ip')
    const key = digestOf(text('flow_id') ?? client, text('dns.id'))
    const time = timeOf(text('timestamp'), readTime)
    const query = isAnswer && time ? exchanges.find(key, time) : undefined
    const [question] = membersOf(record.get('dns.queries'))
    const asked = (name: string): string | undefined =>
      textOf(question?.get(name)) ?? text(`dns.${name}`)
    const event =
      query ?? dnsQuery(time, client, escapeBlanks(asked('rrname') ?? ''), asked('rrtype'))
    if ('id' in event) return event
    if (isAnswer) addAnswers(event, text('dns.rcode'), hostsIn(record))
    if (isAnswer && record.has('dns.flags') && !record.has('dns.ra')) {
      connections.unresolved(event, text(isReversed ? 'src_ip' : 'dest_ip'))
    }
    if (query) return DNS_ANSWER
    exchanges.open(key, event)
    return event
  }

  function readConnection(record: LogRecord, type: string): Outcome {
    const text = (name: string): string | undefined => textOf(record.get(name))
    const id = text('flow_id')
    // Added to in place: spreading it would cost a fifth of the reading.
    const ends: ContactFields = {
      // A flow is logged when it times out, long after it began.
      time: timeOf(text('flow.start') ?? text('timestamp'), readTime),
      client: text('src_ip'),
      address: text('dest_ip'),
      port: text('dest_port'),
      protocol: text('proto'),
    }
    if (type === 'flow')
      return connections.flow(id, Object.assign(ends, figuresOf(record, readTime)))
    if (type !== 'http')
      return connections.handshake(id, Object.assign(ends, { host: text(`${type}.sni`) }))
    return connections.request(
      id,
      Object.assign(ends, {
        host: text('http.hostname'),
        hostPort: text('http.http_port'),
        url: text('http.url'),
        method: text('http.http_method'),
        status: text('http.status'),
        bytesReceived: text('http.length'),
      }),
    )
  }

  return {
    parse({ message }) {
      const record = jsonRecord(message)
      if (!record) return message.startsWith('{') ? MALFORMED_JSON : 'ignored'
      if (!isEve(record)) return 'ignored'
      const type = textOf(record.get('event_type'))?.toLowerCase() ?? ''
      if (type === 'dns') return readDns(record)
      if (type === 'dhcp')
        return readDhcp(record, timeOf(textOf(record.get('timestamp')), readTime))
      return CONNECTION_TYPES.has(type) ? readConnection(record, type) : unreadType(type)
    },

    flush() {
      exchanges.flush()
      connections.flush()
    },
  }
}

export const format: LogFormat = {
  id: 'suricata',
  title: 'Suricata EVE',
  recognises: ({ message }) => isEve(jsonRecord(message)),
  createParser,
}
