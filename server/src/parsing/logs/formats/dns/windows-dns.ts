import { msg } from '../../../../../../src/contract/i18n/message.ts'
import { escapeBlanks, spellLabel } from '../../../events/canonical.ts'
import { DnsExchanges } from '../../dns-exchanges.ts'
import { dnsQuery, MALFORMED_QUERY } from '../../dns-query.ts'
import type { Envelope } from '../../envelope.ts'
import type { LineParser, LogFormat, ParserContext } from '../../log-format.ts'
import { digestOf } from '../../../files/digest-map.ts'
import { DNS_ANSWER, NO_QUESTION, type Skip } from '../../../files/skips.ts'
import { createLocaleTimeReader } from './windows-locales.ts'

const ANY_LINE = /^[\da-f]{3,8}\s+(?:PACKET|EVENT|NOTE:)\s/i
// Where the time is spelled in a way that the envelope does not read, or reads only in part.
const AFTER_CLOCK = /[.:]\d\d[.:]\d\d\D{0,16}?\s(?=[\da-f]{4}\s+(?:PACKET|EVENT|NOTE:)\s)/i
const BUDDHIST_ERA = Date.UTC(2500, 0)
const MEANT_AS_PACKET = /^[\da-f]{3,8}\s+PACKET\b/i
const PACKET = new RegExp(
  String.raw`^[\da-f]{3,8}\s+PACKET\s+(?:[\da-f]+\s+)?(?:UDP|TCP)\s+(Rcv|Snd)\s+(\S+)\s+([\da-f]{4})\s+` +
    String.raw`(R\s+)?([QNU?])\s+\[[\da-f]{4}[ \tATDR]{0,16}\s(\w+)\]\s+(\S+)\s+(\S.*)$`,
  'i',
)
// The key at the top of the file, and the dump that "Details" adds under each packet.
const BLOCK_START = /^(?:DNS Server log file creation|(?:UDP|TCP) (?:question|response) info)/i
const UPSTREAM: Skip = { skip: msg('Exchanges between the DNS server and its upstream') }

/** (3)www(7)example(3)com(0) */
function dotted(name: string): string | undefined {
  if (!name.startsWith('(')) return name
  const end = name.lastIndexOf('(0)')
  if (end < 0) return undefined
  // Labels are written byte for byte.
  const labels = escapeBlanks(
    name.slice(0, end).replace(/[.\\]/g, (odd) => spellLabel(Buffer.from(odd))),
  )
  return `${labels.replace(/(?:\[[\da-f]{4}\])?\(\d+\)/gi, '.').slice(1)}.`
}

function createParser({ emit, readTime }: ParserContext): LineParser {
  const exchanges = new DnsExchanges(emit)
  const readLocaleTime = createLocaleTimeReader(readTime)
  let inBlock = false

  function inAnyLocale(envelope: Envelope): Pick<Envelope, 'time' | 'message'> {
    const { line, time = 0, message } = envelope
    const clock = ANY_LINE.test(message) && !(time > BUDDHIST_ERA) ? null : AFTER_CLOCK.exec(line)
    if (!clock) return envelope
    const end = clock.index + clock[0].length
    return { time: readLocaleTime(line.slice(0, end)), message: line.slice(end) }
  }

  return {
    claims: () => inBlock,

    parse(envelope) {
      const { time, message } = inAnyLocale(envelope)
      const found = PACKET.exec(message)
      inBlock = BLOCK_START.test(message) || (inBlock && !ANY_LINE.test(message))
      if (!found) return MEANT_AS_PACKET.test(message) ? MALFORMED_QUERY : 'ignored'
      const [, direction = '', client, id, response, opcode = '', code = '', type, name = ''] =
        found
      // Sent queries and received responses are the server's own traffic with its upstream.
      const isWithClient = (direction.toLowerCase() === 'snd') === !!response
      if (!isWithClient) return UPSTREAM
      if (opcode.toUpperCase() !== 'Q') return NO_QUESTION
      const queried = dotted(name)
      if (!queried) return MALFORMED_QUERY
      const event = dnsQuery(time, client, queried, type)
      if ('id' in event) return event
      const key = digestOf(event.client, id, event.destination)
      const query = response ? exchanges.find(key, event.time) : undefined
      if (response) (query ?? event).responseCode = code.toUpperCase()
      if (query) return DNS_ANSWER
      exchanges.open(key, event)
      return event
    },

    flush: () => exchanges.flush(),
  }
}

export const format: LogFormat = {
  id: 'windows-dns',
  title: 'Windows DNS',
  recognises: ({ line, message }) =>
    ANY_LINE.test(message) ||
    BLOCK_START.test(message) ||
    (line.includes(' PACKET ') && AFTER_CLOCK.test(line)),
  createParser,
}
