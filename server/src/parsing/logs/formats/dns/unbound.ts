import type { NetworkEvent } from '../../../events/event.ts'
import { addAnswers, DnsExchanges } from '../../dns-exchanges.ts'
import { dnsQuery, MALFORMED_QUERY } from '../../dns-query.ts'
import type { LineParser, LogFormat, Outcome, ParserContext } from '../../log-format.ts'
import { digestOf } from '../../../files/digest-map.ts'
import { DNS_ANSWER } from '../../../files/skips.ts'
import { applyPolicy, POLICY_HIT } from './response-policy.ts'

// Its own log file starts each line with the epoch, unless log-time-ascii is on.
const START = String.raw`^(?:\[(\d{10})\]\s+)?(?:unbound)?\[\d+:[\da-f]+\]\s+`
const ANY_LINE = new RegExp(
  String.raw`${START}(?:info|query|reply|notice|debug|warning|error):`,
  'i',
)
const EXCHANGE = new RegExp(
  String.raw`${START}(?:info|query|reply):\s+([\da-f]*[.:]\S*)\s+(\S+)\s+([\w-]+)\s+(?:IN|CH|HS|ANY|CLASS\d+)(?:\s+(\w+)\s+\d.*)?$`,
  'i',
)
// rpz-log and log-local-actions write the rule, its action, the client and the query.
const POLICY = new RegExp(
  String.raw`${START}info:\s+(rpz: applied (?:\[[^\]]{0,255}\] )?(?:[a-z-]+ )?)?(\S+) ([\w-]+) ([^\s@]+)@\d+ (\S+) ([\w-]+) \w+$`,
  'i',
)
/** A local zone of any other type holds the company's own names. */
const BLOCKING_ZONE = /deny|refuse|always_n(?:xdomain|odata|ull)|inform_redirect/i
const MEANT_AS_QUERY = new RegExp(
  String.raw`${START}(?:query:|reply:|info:\s+rpz: applied|info:\s+\d+\.\d+\.\d+\.\d+(?:\s|$))`,
  'i',
)

function keyOf({ client, destination, queryType }: NetworkEvent): number {
  return digestOf(client, destination, queryType)
}

function createParser({ emit }: ParserContext): LineParser {
  const exchanges = new DnsExchanges(emit)

  function readPolicy(time: number | undefined, found: string[]): Outcome {
    const [, epoch, isRpz, rule = '', action = '', client, name, type] = found
    const event = dnsQuery(epoch ? Number(epoch) * 1000 : time, client, name, type)
    if ('id' in event) return event
    const query = exchanges.join(keyOf(event), event, 'policy')
    if (isRpz) {
      // A rule on one address shows what the name led to.
      const address = /client-?ip|nsip/i.test(isRpz)
        ? undefined
        : /^(?:([\d.]+)\/32|(.+)\/128)$/.exec(rule)
      applyPolicy(query, action.replace(/^rpz-/i, ''), [address?.[1] ?? address?.[2] ?? ''])
    } else if (BLOCKING_ZONE.test(action)) query.action = 'blocked'
    return query === event ? event : POLICY_HIT
  }

  return {
    parse({ time, message }) {
      const found = EXCHANGE.exec(message)
      if (!found) {
        const policy = POLICY.exec(message)
        if (policy) return readPolicy(time, policy)
        return MEANT_AS_QUERY.test(message) ? MALFORMED_QUERY : 'ignored'
      }
      const [, epoch, client, name, type, code] = found
      const event = dnsQuery(epoch ? Number(epoch) * 1000 : time, client, name, type)
      if ('id' in event) return event
      if (!code) {
        exchanges.open(keyOf(event), event)
        return event
      }
      const query = exchanges.join(keyOf(event), event, 'answer')
      addAnswers(query, code, [])
      return query === event ? event : DNS_ANSWER
    },

    flush: () => exchanges.flush(),
  }
}

export const format: LogFormat = {
  id: 'unbound',
  title: 'Unbound',
  recognises: ({ program, message }) =>
    program?.toLowerCase() === 'unbound' || ANY_LINE.test(message),
  createParser,
}
