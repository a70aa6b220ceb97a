import { isPrivateAddress } from '../../../events/private-address.ts'
import { digestOf } from '../../../files/digest-map.ts'
import { DNS_ANSWER, REPLY } from '../../../files/skips.ts'
import type { TimeReader } from '../../../time/time.ts'
import { actionOf, emitContact, MALFORMED_RECORD } from '../../contact.ts'
import { addAnswers, DnsExchanges } from '../../dns-exchanges.ts'
import { dnsQuery, MALFORMED_QUERY } from '../../dns-query.ts'
import type { Envelope } from '../../envelope.ts'
import {
  isEvent,
  type LineParser,
  type LogFormat,
  type Outcome,
  type ParserContext,
} from '../../log-format.ts'
import {
  Connections,
  COUNTED,
  keyOf,
  looksLikeReply,
  reverseKeyOf,
  splitEnd,
} from './connections.ts'

const FIREWALL = /\b([\w-]{1,64}): in:(.{1,80}?) out:([^,]{1,80}),/i
const PACKET = /\bproto (\w+)(?: \(([^)]*)\))?, ([\da-f.:[\]]+)->([\da-f.:[\]]+),/i
const TRANSLATED_SOURCE = /\bNAT \([^\s>]+>([\d.]+)(?::(\d+))?/i
const SENDER = /\bsrc-mac ([\da-f:]{17})/i
const LATER_PACKET = /\bconnection-state:established/i
const VERDICT = /drop|reject|block|den[iy]|accept|allow/i
const QUERY = /\bquery from (\S+): ?#(\d+)(?: (\S+) (\w+)(?: \((\d+)\))?)?/i
const ANSWER = /\bdone query: #(\d+) (.*)/i
const REQUEST = /(?:^|\s)([\da-f.:]+) ([a-z]+) (\S+) +action=(allow|deny)(?: cache=|$)/i
/** The router's own files and terminal write Mar/14/2026 09:26:53, or leave the year out. */
const OWN_TIME = /^([a-z]{3})\/(\d\d)(?:\/(\d{4}))? (\d\d:\d\d:\d\d)/i

const FAILURES: [RegExp, string][] = [
  [/^dns name does not exist/i, 'NXDOMAIN'],
  [/^dns name exists/i, 'NOERROR'],
  [/^dns server failure/i, 'SERVFAIL'],
  [/^dns .*refused/i, 'REFUSED'],
]

function timeOf({ line, time }: Envelope, readTime: TimeReader): number | undefined {
  const own = time === undefined && OWN_TIME.exec(line)
  return own ? readTime(own.slice(1).filter(Boolean).join(' '), 0)?.time : time
}

function interfaceOf(name = ''): string | undefined {
  return /^\((?:unknown|none)/i.test(name) ? undefined : name
}

function readPacket(
  line: string,
  opening: RegExpExecArray,
  time: number | undefined,
  connections: Connections,
): Outcome {
  const packet = PACKET.exec(line)
  if (!packet) return MALFORMED_RECORD
  const [, chain = '', ingress, egress] = opening
  const [, protocol = '', flags = '', from = '', to = ''] = packet
  if (/^SYN,ACK/i.test(flags)) return REPLY
  const hasPorts = /^(?:tcp|udp)$/i.test(protocol)
  const [, natAddress, natPort] = TRANSLATED_SOURCE.exec(line) ?? []
  const [client, clientPort] = hasPorts ? splitEnd(from) : [from]
  const [address, port] = hasPorts ? splitEnd(to) : [to]
  // RouterOS logs no verdict, but a rule's prefix mostly names it.
  const action = actionOf(VERDICT.exec(line.slice(0, opening.index + chain.length))?.[0])
  const record = {
    time,
    client,
    clientPort,
    clientMac: isPrivateAddress(client) ? SENDER.exec(line)?.[1] : undefined,
    address,
    port,
    protocol,
    action,
    from: chain.toLowerCase() === 'output' ? ('inside' as const) : undefined,
    ingress: interfaceOf(ingress),
    egress: interfaceOf(egress),
    ownAddress: natAddress,
    natAddress,
    natPort,
  }
  // A rule that is not limited to new connections logs every packet, both ways.
  if (LATER_PACKET.test(line) || (/ACK/i.test(flags) && action !== 'blocked')) {
    if (connections.find(keyOf(record))) return COUNTED
    if (looksLikeReply(record) || connections.find(reverseKeyOf(record))) return REPLY
  }
  return connections.begin(chain, record)
}

function createParser(context: ParserContext): LineParser {
  const connections = new Connections(context)
  const exchanges = new DnsExchanges(context.emit)

  function readQuery(
    [, client, id = '', name, type, code]: RegExpExecArray,
    time?: number,
  ): Outcome {
    if (!name) return MALFORMED_QUERY
    const event = dnsQuery(time, client, name, code ? `TYPE${code}` : type)
    if (isEvent(event)) exchanges.open(digestOf(id), event)
    return event
  }

  function readAnswer([, id = '', text = '']: RegExpExecArray, time = NaN): Outcome {
    const query = exchanges.find(digestOf(id), time)
    if (!query) return DNS_ANSWER
    const failure = FAILURES.find(([words]) => words.test(text))
    if (failure) addAnswers(query, failure[1], [])
    else if (!/^dns /i.test(text)) {
      const isOwnName = (word: string): boolean =>
        word.toLowerCase().replace(/\.$/, '') === query.destination
      addAnswers(
        query,
        'NOERROR',
        text.split(' ').filter((word) => !isOwnName(word)),
      )
    }
    return DNS_ANSWER
  }

  return {
    parse(envelope) {
      const { line } = envelope
      const time = timeOf(envelope, context.readTime)
      const opening = FIREWALL.exec(line)
      if (opening) return readPacket(line, opening, time, connections)
      const query = QUERY.exec(line)
      if (query) return readQuery(query, time)
      const answer = ANSWER.exec(line)
      if (answer) return readAnswer(answer, time)
      const request = REQUEST.exec(line)
      if (!request) return 'ignored'
      const [, client, method, url, verdict] = request
      return emitContact(context, 'proxy-log', {
        time,
        client,
        method,
        url,
        action: actionOf(verdict),
      })
    },
    flush: () => exchanges.flush(),
  }
}

export const format: LogFormat = {
  id: 'mikrotik',
  title: 'MikroTik RouterOS',

  recognises: ({ line }) =>
    (/: in:/i.test(line) && FIREWALL.test(line)) ||
    (line.includes('#') && (QUERY.test(line) || ANSWER.test(line))) ||
    (/ action=(?:allow|deny)(?: cache=|$)/i.test(line) && REQUEST.test(line)),

  createParser,
}
