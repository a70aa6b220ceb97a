import { msg } from '../../../../src/core/i18n/message.ts'
import type { Column } from '../columns.ts'
import { addAnswers, DnsExchanges } from '../dns-exchanges.ts'
import { dnsQuery } from '../dns-query.ts'
import type { LineParser, LogFormat, Outcome, ParserContext } from '../log-format.ts'
import { jsonRecord, listOf, MALFORMED_JSON, textOf, timeOf, type LogRecord } from '../record.ts'
import { rowEvent } from '../row-event.ts'

const DIRECTIVE = /^#(?:separator|set_separator|empty_field|unset_field|fields(?=\W+ts\b))\b/i
const FIELDS = /^#fields([\t,;|]| +)(.*)/i
const TSV_ROW = /^\d{10}\.\d{6}\tC\w+\t/

function isZeek(record: LogRecord | undefined): record is LogRecord {
  return !!record?.has('id.orig_h') && record.has('uid')
}

function createParser({ emit, readTime }: ParserContext): LineParser {
  const exchanges = new DnsExchanges(emit)
  let header: { separator: string | RegExp; names: string[] } | undefined

  function readDns(record: LogRecord): Outcome {
    const text = (name: string): string | undefined => textOf(record.get(name))
    const [name, type] = [text('query'), text('qtype_name')]
    const event = dnsQuery(timeOf(text('ts'), readTime), text('id.orig_h'), name ?? '.', type)
    if ('id' in event) return event
    const key = `${text('uid')} ${text('trans_id')} ${event.destination}`
    // A row with no type is an answer that Zeek did not pair, such as a repeated one.
    const query = type ? undefined : exchanges.find(key, event.time)
    addAnswers(query ?? event, text('rcode_name'), listOf(record.get('answers'), ','))
    if (query || !name) return 'ignored'
    exchanges.open(key, event)
    return 'event'
  }

  function readHttp(record: LogRecord): Outcome {
    const sizes = ['request_body_len', 'response_body_len'].map((name) => textOf(record.get(name)))
    const method = textOf(record.get('method'))
    const row: Partial<Record<Column, unknown>> = {
      time: record.get('ts'),
      client: record.get('id.orig_h'),
      address: record.get('id.resp_h'),
      port: record.get('id.resp_p'),
      host: record.get('host'),
      url: record.get('uri') === '*' ? '/' : record.get('uri'),
      method,
      status: record.get('status_code'),
      user: record.get('username'),
      bytes: Number(sizes[0] ?? 0) + Number(sizes[1] ?? 0),
    }
    const event = rowEvent((column) => row[column], readTime)
    if ('id' in event) return event
    exchanges.pass({ ...event, source: 'proxy-log' })
    return 'event'
  }

  function read(record: LogRecord): Outcome {
    if (record.has('query') || record.has('trans_id')) return readDns(record)
    const isHttp = record.has('trans_depth') && (record.has('uri') || record.has('status_code'))
    return isHttp ? readHttp(record) : 'ignored'
  }

  return {
    claims: ({ payload }) =>
      !!header && payload.split(header.separator).length >= header.names.length,

    parse({ message, payload }) {
      if (message.startsWith('{')) {
        const record = jsonRecord(message)
        return isZeek(record) ? read(record) : record ? 'ignored' : MALFORMED_JSON
      }
      const [, gap, names] = FIELDS.exec(payload) ?? []
      if (gap && names) {
        const separator = gap.startsWith(' ') ? / +/ : gap
        header = { separator, names: names.toLowerCase().split(separator) }
      }
      if (payload.startsWith('#')) return 'ignored'
      if (!header)
        return TSV_ROW.test(payload) ? msg('No line above this one names the columns.') : 'ignored'
      const cells = payload.split(header.separator)
      if (cells.length === 1) return 'ignored'
      if (cells.length !== header.names.length) {
        return msg('The row does not have one cell for each column.')
      }
      return read(new Map(header.names.map((name, place) => [name, cells[place]])))
    },

    flush: () => exchanges.flush(),
  }
}

export const format: LogFormat = {
  id: 'zeek',
  title: 'Zeek',
  recognises: ({ message, payload }) =>
    DIRECTIVE.test(payload) || TSV_ROW.test(payload) || isZeek(jsonRecord(message)),
  createParser,
}
