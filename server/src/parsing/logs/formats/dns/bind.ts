import { msg } from '../../../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../../../events/event.ts'
import { canonicalAddress, canonicalName } from '../../../events/canonical.ts'
import { addAnswers, DnsExchanges } from '../../dns-exchanges.ts'
import { dnsQuery, MALFORMED_QUERY } from '../../dns-query.ts'
import type { LineParser, LogFormat, Outcome, ParserContext } from '../../log-format.ts'
import { markRefused } from '../../../events/perimeter.ts'
import { digestOf } from '../../../files/digest-map.ts'
import { DNS_ANSWER, type Skip } from '../../../files/skips.ts'
import { applyPolicy, POLICY_HIT } from './response-policy.ts'

// The pointer, the name in brackets, the signing key and the view each depend on version and set-up.
const CLIENT = String.raw`\bclient\s+(?:@\w+\s+)?([^\s#]{1,64})#(\d+)(?:/key \S+)?(?:\s+\((\S*)\))?:?\s+(?:view [^:]{1,99}:\s+)?`
const ANY_CLIENT_LINE = new RegExp(CLIENT, 'i')
const QUERY = new RegExp(String.raw`${CLIENT}query:\s+(\S+)\s+\w+\s+([\w-]+)\s+[+-]`, 'i')
// Infoblox's response with its records, or that of BIND's own responselog.
const RESPONSE = new RegExp(
  String.raw`${CLIENT}(?:(?:UDP|TCP):\s+)?(?:query|response):\s+(\S+)\s+\w+\s+([\w-]+)\s+(?:response:\s+)?(\w+)\s+[\d+-]\S*(.*)`,
  'i',
)
const RECORD = /\sIN\s+(?:A|AAAA|CNAME|DNAME)\s+([^\s;]+)/gi
const REWRITE = String.raw`(disabled )?rpz ([\w-]+) ([\w-]+) rewrite (\S+?)(?:/([\w-]+)/\w+| \[([\w-]+)\])? via ([^\s"]+)`
const POLICY = new RegExp(CLIENT + REWRITE, 'i')
// Infoblox writes its hits as CEF. The empty group stands for the name in brackets.
const INFOBLOX_CEF = /CEF: ?\d\|Infoblox\|NIOS\|[^|]{0,64}\|RPZ/i
const INFOBLOX_POLICY = new RegExp(
  String.raw`\ssrc=(\S{1,64}) spt=(\d+) .{0,200}?msg="?()${REWRITE}`,
  'i',
)
const ONE_ADDRESS = /^32\.(\d+)\.(\d+)\.(\d+)\.(\d+)\.rpz-ip\./i
/** In older versions, a hit does not say which type was asked for. */
const USUAL_TYPES = ['A', 'AAAA', 'HTTPS', 'TXT', 'MX', 'SRV', 'PTR', 'CNAME', 'NS', 'SOA', 'ANY']
/** How many queries before a log's first hit or response it may belong to. */
const MAX_EARLY = 1_000
const MEANT_AS_QUERY = /\bquery:|\brpz [\w-]+ [\w-]+ rewrite\b|\bclient(?: @\w+)? \S*(?: \(\S*)?$/i
const DENIED = /\bquery (?:\(cache\) )?'[^']*' denied/i
const DENIED_QUERY: Skip = { skip: msg('Notices that a query was denied') }

function keyOf(event: NetworkEvent, port = '', type = event.queryType): number {
  return digestOf(event.client, port, event.destination, type)
}

function createParser({ emit }: ParserContext): LineParser {
  const exchanges = new DnsExchanges(emit)
  let last: NetworkEvent | undefined
  // Most logs have queries alone, and those need not wait for anything.
  let hasReports = false
  const early: { event: NetworkEvent; port: string | undefined }[] = []

  function expectReports(): void {
    hasReports = true
    for (const { event, port } of early.splice(0)) exchanges.remember(keyOf(event, port), event)
  }

  function readQuery(time: number | undefined, [, client, port, , name, type]: string[]): Outcome {
    const event = dnsQuery(time, client, name, type)
    if ('id' in event) return event
    last = event
    if (hasReports) exchanges.open(keyOf(event, port), event)
    else {
      if (early.length >= 2 * MAX_EARLY) early.splice(0, MAX_EARLY)
      early.push({ event, port })
      emit(event)
    }
    return event
  }

  function readResponse(time: number | undefined, found: string[]): Outcome {
    const [, client, port, , name, type, code, records = ''] = found
    const event = dnsQuery(time, client, name, type)
    if ('id' in event) return event
    expectReports()
    const query = exchanges.join(keyOf(event, port), event, 'answer')
    const targets = Array.from(records.matchAll(RECORD), ([, target = '']) => target)
    // A blocked name is answered with a sink address, which nobody contacted.
    addAnswers(query, code, query.action === 'blocked' ? [] : targets)
    if (query.responseCode === 'REFUSED') markRefused(query)
    return query === event ? event : DNS_ANSWER
  }

  function readPolicy(time: number | undefined, found: string[]): Outcome {
    const [
      ,
      client,
      port,
      asked,
      disabled,
      ,
      policy = '',
      name = '',
      type,
      infobloxType,
      rule = '',
    ] = found
    // In a chain of aliases the rewritten name is a later link, and the queried one is in brackets.
    const event = dnsQuery(time, client, asked || name, type ?? infobloxType)
    if ('id' in event) return event
    expectReports()
    const askedType =
      event.queryType ??
      USUAL_TYPES.find((usual) => exchanges.has(keyOf(event, port, usual), event.time))
    const query = exchanges.join(keyOf(event, port, askedType), event, 'policy')
    const alias = canonicalName(name) === query.destination ? '' : name
    const address = ONE_ADDRESS.exec(rule)?.slice(1).reverse().join('.') ?? ''
    applyPolicy(query, disabled ? 'disabled' : policy, [alias, address])
    return query === event ? event : POLICY_HIT
  }

  return {
    parse({ time, message, line }) {
      const query = QUERY.exec(message)
      if (query) return readQuery(time, query)
      const response = RESPONSE.exec(message)
      if (response) return readResponse(time, response)
      const policy = (INFOBLOX_CEF.test(line) ? INFOBLOX_POLICY : POLICY).exec(message)
      if (policy) return readPolicy(time, policy)
      if (!DENIED.test(message)) return MEANT_AS_QUERY.test(line) ? MALFORMED_QUERY : 'ignored'
      // With query logging on, a denied query also has a "query:" line, just before.
      const client = canonicalAddress(ANY_CLIENT_LINE.exec(message)?.[1] ?? '')
      if (last && last.client === client) markRefused(last)
      return DENIED_QUERY
    },

    flush: () => exchanges.flush(),
  }
}

export const format: LogFormat = {
  id: 'bind',
  title: 'BIND, Infoblox',

  recognises: ({ program, message, line }) =>
    program?.toLowerCase() === 'named' || ANY_CLIENT_LINE.test(message) || INFOBLOX_CEF.test(line),

  createParser,
}
