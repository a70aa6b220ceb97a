import { addAnswers, DnsExchanges } from '../dns-exchanges.ts'
import { dnsQuery } from '../dns-query.ts'
import type { LineParser, LogFormat, ParserContext } from '../log-format.ts'
import {
  flatten,
  jsonRecord,
  listOf,
  MALFORMED_JSON,
  textOf,
  timeOf,
  type LogRecord,
} from '../record.ts'

const ANSWER = /^(?:answer|response)$/i
const HOST_RECORD = /^(?:A|AAAA|CNAME)$/i

function isEve(record: LogRecord | undefined): record is LogRecord {
  if (!record?.has('event_type')) return false
  return record.has('flow_id') || record.has('dns.type') || record.has('stats.uptime')
}

function membersOf(value: unknown): LogRecord[] {
  return Array.isArray(value) ? value.map(flatten) : []
}

/** Version 1 has one record a line. Later ones list them, group them by type, or both. */
function hostsIn(record: LogRecord): string[] {
  const single = flatten({ rrtype: record.get('dns.rrtype'), rdata: record.get('dns.rdata') })
  const listed = [single, ...membersOf(record.get('dns.answers'))]
    .filter((answer) => HOST_RECORD.test(textOf(answer.get('rrtype')) ?? ''))
    .flatMap((answer) => textOf(answer.get('rdata')) ?? [])
  const grouped = ['cname', 'a', 'aaaa'].map((type) => record.get(`dns.grouped.${type}`))
  return [...listed, ...grouped.flatMap((hosts) => listOf(hosts, ','))]
}

function createParser({ emit, readTime }: ParserContext): LineParser {
  const exchanges = new DnsExchanges(emit)

  return {
    parse({ message }) {
      const record = jsonRecord(message)
      if (!record) return message.startsWith('{') ? MALFORMED_JSON : 'ignored'
      const text = (name: string): string | undefined => textOf(record.get(name))
      if (!isEve(record) || text('event_type')?.toLowerCase() !== 'dns') return 'ignored'

      const isAnswer = ANSWER.test(text('dns.type') ?? '')
      // Versions differ in which way round they write an answer's ends.
      const side = isAnswer && text('dest_port') !== '53' ? 'dest' : 'src'
      const client = text(`${side}_ip`)
      const key = `${text('flow_id') ?? client} ${text('dns.id')}`
      const time = timeOf(text('timestamp'), readTime)
      const query = isAnswer && time ? exchanges.find(key, time) : undefined
      const [question] = membersOf(record.get('dns.queries'))
      const asked = (name: string): string | undefined =>
        textOf(question?.get(name)) ?? text(`dns.${name}`)
      const event = query ?? dnsQuery(time, client, asked('rrname'), asked('rrtype'))
      if ('id' in event) return event
      if (isAnswer) addAnswers(event, text('dns.rcode'), hostsIn(record))
      if (query) return 'ignored'
      exchanges.open(key, event)
      return 'event'
    },

    flush: () => exchanges.flush(),
  }
}

export const format: LogFormat = {
  id: 'suricata',
  title: 'Suricata EVE',
  recognises: ({ message }) => isEve(jsonRecord(message)),
  createParser,
}
