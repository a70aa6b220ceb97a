import { sql } from 'kysely'
import type { Detector } from '../../signals/detector.ts'
import { LEAD_SCORE, scoreOf, type Signal } from '../../signals/signal.ts'
import { contentOf, type Content } from './content.ts'
import { behaviourOf, bytesOf, contextOf, minutesOf } from './reasons.ts'
import { MIN_NAMES, sendersIn, type Sender } from './senders.ts'

const EXAMPLES = 3

function factsOf(sender: Sender, content: Content): Signal['facts'] {
  const { zone } = sender
  return {
    names: sender.names,
    characters: sender.characters,
    bytes: bytesOf(sender, content),
    minutes: minutesOf(sender),
    machines: sender.senders,
    examples: sender.subdomains.slice(-EXAMPLES).map((subdomain) => `${subdomain}.${zone}`),
    query_types: sender.queryTypes,
  }
}

/** A machine that sends information to one domain in the names that it looks up. */
export const dnsTunnel: Detector = {
  name: 'dns-tunnel',
  needs: sql`count(*) filter (is_dns) >= ${MIN_NAMES}`,

  async detect(window) {
    const found: { sender: Sender; signal: Signal }[] = []
    for await (const sender of sendersIn(window)) {
      const content = contentOf(sender.subdomains)
      const reasons = behaviourOf(sender, content)
      if (scoreOf({ reasons }) < LEAD_SCORE) continue
      const { machineId, client, first, last, zone } = sender
      found.push({
        sender: { ...sender, subdomains: [], times: [] },
        signal: {
          detector: 'dns-tunnel',
          threat: 'C2C',
          machineId,
          adversary: zone,
          client,
          first,
          last,
          selection: { isDns: true, domain: zone },
          reasons,
          facts: factsOf(sender, content),
        },
      })
    }
    if (found.length === 0) return []

    const history = await window.history([...new Set(found.map(({ sender }) => sender.zone))])
    return found.map(({ sender, signal }) => {
      const popularity = window.reference.popularity(sender.zone)
      const context = contextOf(sender, popularity, history.get(sender.zone)?.machines ?? 0)
      return { ...signal, reasons: [...signal.reasons, ...context] }
    })
  },
}
