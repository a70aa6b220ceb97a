import { msg } from '../../../../../../src/contract/i18n/message.ts'
import { digestOf } from '../../../files/digest-map.ts'
import { DNS_ANSWER } from '../../../files/skips.ts'
import { addAnswers, DnsExchanges } from '../../dns-exchanges.ts'
import { dnsQuery, MALFORMED_QUERY } from '../../dns-query.ts'
import type { LineParser, LogFormat, Outcome, ParserContext } from '../../log-format.ts'
import { jsonRecord, textOf, timeOf, type LogRecord } from '../../record.ts'

const STRUCTURED = /^msg="[^"]{0,200}" .*\bsubsystem="|^\{.*"subsystem": ?"(?:syncres|in)"/
const MEANT_AS_QUERY = /^msg="(?:Question|Answer)(?:"| answered)/i
const PAIR = /(?:^| )(\w+)="((?:[^"\\]|\\.)*)"/g
// Without structured logging, a line starts with its thread and the query's number.
const PLAIN = /^(\d+) \[(\d+)\/\d+\] (?:TCP )?(?:answer to )?question /i
const PLAIN_QUESTION = /\] (?:TCP )?question for '(\S+)\|([\w-]+)' from (\S+)/i
const PLAIN_ANSWER = /\] answer to question '(\S+)\|[\w-]+'.* rcode=(\d+)/i
const PLAIN_CACHED = /^\d+ (?:TCP )?question answered from packet cache/i
const UNNAMED = msg('PowerDNS names a cached query only with structured logging. Turn that on.')

function withoutPort(endpoint = ''): string {
  return /^(\[.*\]|[\d.]+):\d+$/.exec(endpoint)?.[1] ?? endpoint
}

function recordOf(message: string): LogRecord | undefined {
  if (!message.startsWith('msg="')) return jsonRecord(message)
  const record: LogRecord = new Map()
  for (const [, key = '', value = ''] of message.matchAll(PAIR)) {
    record.set(key, value.includes('\\') ? value.replace(/\\(["\\])/g, '$1') : value)
  }
  return record
}

function createParser({ emit, readTime }: ParserContext): LineParser {
  const exchanges = new DnsExchanges(emit)

  function readStructured(time: number | undefined, record: LogRecord): Outcome {
    const text = (key: string): string | undefined => textOf(record.get(key))
    const kind = text('msg')?.toLowerCase()
    if (kind !== 'answer' && kind !== 'question' && !kind?.startsWith('question answered'))
      return 'ignored'
    // Behind a proxy, `remote` is the proxy.
    const client = withoutPort(text('source') ?? text('remote'))
    if (!client) return MALFORMED_QUERY
    const event = dnsQuery(
      timeOf(text('ts'), readTime) ?? time,
      client,
      text('qname'),
      text('qtype'),
    )
    if ('id' in event) return event
    const key = digestOf(text('tid'), text('mtid'), event.destination)
    if (kind !== 'answer') {
      exchanges.open(key, event)
      return event
    }
    const query = exchanges.join(key, event, 'answer')
    addAnswers(query, text('rcode'), [])
    return query === event ? event : DNS_ANSWER
  }

  function readPlain(time: number | undefined, message: string, number: string): Outcome {
    const [, answered, code] = PLAIN_ANSWER.exec(message) ?? []
    if (answered) {
      const query = exchanges.find(digestOf(number, answered), time ?? NaN)
      if (query) addAnswers(query, code, [])
      return DNS_ANSWER
    }
    const [, name, type, client] = PLAIN_QUESTION.exec(message) ?? []
    if (!name) return MALFORMED_QUERY
    const event = dnsQuery(time, withoutPort(client), name, type)
    if (!('id' in event)) exchanges.open(digestOf(number, name), event)
    return event
  }

  return {
    parse({ time, message }) {
      const plain = PLAIN.exec(message)
      if (plain) return readPlain(time, message, `${plain[1]} ${plain[2]}`)
      const record = recordOf(message)
      if (record?.has('subsystem')) return readStructured(time, record)
      if (PLAIN_CACHED.test(message)) return UNNAMED
      return MEANT_AS_QUERY.test(message) ? MALFORMED_QUERY : 'ignored'
    },

    flush: () => exchanges.flush(),
  }
}

export const format: LogFormat = {
  id: 'powerdns',
  title: 'PowerDNS Recursor',
  recognises: ({ program, message }) =>
    /^pdns[_-]recursor$/i.test(program ?? '') ||
    STRUCTURED.test(message) ||
    PLAIN.test(message) ||
    PLAIN_CACHED.test(message),
  createParser,
}
