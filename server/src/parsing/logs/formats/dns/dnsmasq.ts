import { msg } from '../../../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../../../events/event.ts'
import { canonicalAddress, canonicalName } from '../../../events/canonical.ts'
import { dnsQuery, MALFORMED_QUERY } from '../../dns-query.ts'
import type { LineParser, LogFormat, ParserContext } from '../../log-format.ts'
import { digestOf } from '../../../files/digest-map.ts'
import { DNS_ANSWER } from '../../../files/skips.ts'
import { WaitingQueries } from '../../waiting-queries.ts'

// log-queries=extra starts each line with a serial number and the client; =proto adds UDP or TCP.
const SERIAL = String.raw`(?:(?:(?:UDP|TCP) )?(\d+) \S+/\d+ )?`
const QUERY = new RegExp(
  String.raw`(?:^|:\s)${SERIAL}(?:query|auth)\[([\w=-]+)\]\s+(\S+)\s+from\s+(\S+)`,
  'i',
)
const ANSWER = new RegExp(String.raw`^${SERIAL}(\S+(?: \S+){0,5}?) (\S+) is (\S+)`, 'i')
const MEANT_AS_QUERY = /(?:^|\s)query\[/i
const PROGRAM = /^(?:dnsmasq(?!-dhcp)|pihole-ftl)/i
const FROM_UPSTREAM = /^(?:reply|cached)/i
const FRESH = /^reply/i
// Pi-hole names the list that blocked a query.
const BLOCK_LIST = /blocked|blacklisted|denied|special domain|(?:gravity|black|regex)\.list/i
const SINKS = new Set(['0.0.0.0', '::'])
const UNPRINTABLE = msg(
  'dnsmasq left this name out because it has unprintable characters. A packet capture shows it.',
)
const NOT_AN_ANSWER = /^(?:validation|dnssec)/i
const FAILURES = new Set(['NXDOMAIN', 'SERVFAIL', 'REFUSED', 'FORMERR', 'NOTIMP'])
const MAX_ANSWERS = 256

/** The answer being read: dnsmasq writes its records on consecutive lines. */
interface Answer {
  event: NetworkEvent
  serial: string | undefined
  name: string
  type: string | undefined
  followsAlias: boolean
}

/** The query type that a record answers, where the log shows it. */
function typeOf(value: string, address: string | undefined): string | undefined {
  if (address) return value.includes(':') ? 'AAAA' : 'A'
  if (value.endsWith('-IPV4')) return 'A'
  if (value.endsWith('-IPV6')) return 'AAAA'
  return value === '<HTTPS>' ? 'HTTPS' : undefined
}

function addAnswer(event: NetworkEvent, value: string): void {
  event.answers ??= []
  if (event.answers.length < MAX_ANSWERS && !event.answers.includes(value)) {
    event.answers.push(value)
  }
}

function createParser({ emit }: ParserContext): LineParser {
  const forwarded = new WeakSet<NetworkEvent>()
  /** dnsmasq does not forward a query while the same one is under way, and logs one reply for both. */
  const leaders = new WeakMap<NetworkEvent, NetworkEvent>()
  const waiting = new WaitingQueries((event) => {
    const leader = event.responseCode ? undefined : leaders.get(event)
    if (leader?.responseCode) {
      const { responseCode, answers, action } = leader
      Object.assign(event, { responseCode, answers, action })
    }
    emit(event)
  })
  let current: Answer | undefined
  let latest: { key: number; event: NetworkEvent } | undefined

  function follow(key: number, event: NetworkEvent): void {
    const previous = waiting.latest(key)
    if (!previous || previous.responseCode || previous.queryType !== event.queryType) return
    const leader = forwarded.has(previous) ? previous : leaders.get(previous)
    if (leader && !leader.responseCode) leaders.set(event, leader)
  }

  function noteForwarded(): void {
    current = undefined
    if (!latest) return
    forwarded.add(latest.event)
    leaders.delete(latest.event)
  }

  function continued(
    serial: string | undefined,
    name: string,
    type?: string,
    address = '',
  ): Answer | undefined {
    if (!current || serial !== current.serial) return undefined
    if (serial || current.followsAlias) return current
    // An answer has no address twice, so a repeat is the next client's.
    const isNextRecord = name === current.name && type !== undefined && type === current.type
    return isNextRecord && !current.event.answers?.includes(address) ? current : undefined
  }

  function queryOf(
    serial: string | undefined,
    origin: string,
    name: string,
    type?: string,
  ): NetworkEvent | undefined {
    const key = digestOf(serial ?? name)
    // What dnsmasq knows itself follows its query at once.
    if (!FRESH.test(origin) && latest?.key === key && !latest.event.responseCode)
      return latest.event
    const fits = ({ queryType }: NetworkEvent): boolean => !!serial || !type || queryType === type
    const query = waiting.claim(key, fits) ?? waiting.claimLate(key, fits)
    return query ?? (!serial && name === 'error' ? waiting.claimOnly() : undefined)
  }

  function readAnswer([, serial, origin = '', nameText = '', valueText = '']: string[]): void {
    const name = canonicalName(nameText)
    if (!name || NOT_AN_ANSWER.test(origin)) return
    const value = valueText.toUpperCase()
    const address = canonicalAddress(valueText)
    const type = typeOf(value, address)
    const previous = continued(serial, name, type, address)
    const event = previous?.event ?? queryOf(serial, origin, name, type)
    const followsAlias = value === '<CNAME>'
    current = event && { event, serial, name, type, followsAlias }
    if (!event) return
    // A chain that breaks off in the cache is forwarded, so its query goes on waiting.
    if (event === latest?.event && !followsAlias)
      waiting.claim(latest.key, (query) => query === event)

    event.responseCode = FAILURES.has(value) ? value : 'NOERROR'
    if (previous?.followsAlias && name !== event.destination) addAnswer(event, name)
    const isSink = address !== undefined && SINKS.has(address)
    if (isSink || value === 'BLOCKED' || BLOCK_LIST.test(origin)) event.action = 'blocked'
    // A blocked or local name is answered with a sink address, which nobody contacted.
    else if (address && FROM_UPSTREAM.test(origin)) addAnswer(event, address)
  }

  return {
    parse({ time, message }) {
      const query = QUERY.exec(message)
      if (query) {
        const type = query[2]?.replace(/^type=/i, 'TYPE').replace(/^TYPE65$/, 'HTTPS')
        const event = dnsQuery(time, query[4], query[3], type)
        if ('id' in event) return event
        latest = { key: digestOf(query[1] ?? event.destination), event }
        follow(latest.key, event)
        waiting.add(latest.key, event)
        current = undefined
        return event
      }
      const answer = ANSWER.exec(message)
      if (!answer) {
        if (message.includes('forwarded ')) noteForwarded()
        if (!MEANT_AS_QUERY.test(message)) return 'ignored'
        return message.includes('<name unprintable>') ? UNPRINTABLE : MALFORMED_QUERY
      }
      readAnswer(answer)
      return current ? DNS_ANSWER : 'ignored'
    },

    flush() {
      current = latest = undefined
      waiting.flush()
    },
  }
}

export const format: LogFormat = {
  id: 'dnsmasq',
  title: 'dnsmasq, Pi-hole',
  recognises: ({ program, message }) => PROGRAM.test(program ?? '') || QUERY.test(message),
  createParser,
}
