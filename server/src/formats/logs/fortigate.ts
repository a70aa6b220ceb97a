import { actionOf, byteCount, emitContact } from '../contact.ts'
import { fieldTime } from '../device-time.ts'
import type { Envelope } from '../envelope.ts'
import type { LogFormat } from '../log-format.ts'
import { firstOf, quotedPairs, type Pairs } from '../pairs.ts'

const LOG_ID = /\blogid="?\d{10}\b/i
const INTERIM_STATISTICS = '0000000020'

function recognises({ message }: Envelope): boolean {
  return LOG_ID.test(message)
}

/** A session may also be logged as it starts and while it lasts. Its closing record counts. */
function isContact(pairs: Pairs): boolean {
  const type = pairs.get('type')?.toLowerCase()
  if (type === 'utm') return pairs.get('eventtype') !== 'dns-query'
  const isOpen = pairs.get('action') === 'start' || pairs.get('logid') === INTERIM_STATISTICS
  return type === 'traffic' && !isOpen
}

export const format: LogFormat = {
  id: 'fortigate',
  title: 'FortiGate',
  recognises,

  createParser: (context) => ({
    parse(envelope) {
      if (!recognises(envelope)) return 'ignored'
      const pairs = quotedPairs(envelope.message)
      if (!isContact(pairs)) return 'ignored'
      const name = pairs.get('qname')
      // Only `eventtime` is the same in every zone.
      const time =
        pairs.get('eventtime') ??
        `${pairs.get('date')} ${pairs.get('time')}${pairs.get('tz') ?? ''}`
      return emitContact(context, 'firewall-log', {
        time: fieldTime(time, context.readTime) ?? envelope.time,
        client: pairs.get('srcip'),
        clientName: pairs.get('srcname'),
        host: name ?? firstOf(pairs, 'hostname', 'dstname'),
        // In a DNS filter's record that is the resolver.
        address: name ? undefined : pairs.get('dstip'),
        url: pairs.get('url'),
        port: pairs.get('dstport'),
        protocol: pairs.get('proto'),
        action: actionOf(firstOf(pairs, 'utmaction', 'action')),
        bytes: byteCount(pairs.get('sentbyte'), pairs.get('rcvdbyte')),
        user: pairs.get('user'),
        fromOutside: pairs.get('srcintfrole') === 'wan',
      })
    },
  }),
}
