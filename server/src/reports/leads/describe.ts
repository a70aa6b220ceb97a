import type { Lead } from '../../../../src/contract/api/leads.ts'
import type { Message } from '../../../../src/contract/i18n/message.ts'
import { signalOf } from '../../detection/leads/key.ts'
import type { LeadSignal } from '../../detection/leads/tables.ts'
import { UNSPECIFIED_ADDRESS } from '../../parsing/events/event.ts'
import type { ListedLead } from './list.ts'

/** More would not fit in a search term. */
const MAX_PORTS = 20
const DNS_SOURCES = 'dns-packets,dns-queries'
const OTHER_SOURCES = 'proxy-log,firewall-log,netflow'

/** A search takes one destination, so with several it gives more than the lead's own events. */
function eventsQuery({ machineId, first, last, selection }: LeadSignal): string {
  const { isDns, targets = [], loggedAs, domain, ports = [], protocols = [] } = selection
  const terms = {
    machine: machineId,
    destination: targets.length === 1 ? (loggedAs ?? targets[0]) : domain,
    source: isDns === undefined ? undefined : isDns ? DNS_SOURCES : OTHER_SOURCES,
    port: ports.length <= MAX_PORTS ? ports.join() : undefined,
    protocol: protocols.join(),
    from: new Date(first).toISOString(),
    to: new Date(last + 1000).toISOString(),
  }
  const query = new URLSearchParams()
  for (const [name, value] of Object.entries(terms)) if (value) query.set(name, value)
  return query.toString()
}

export function describeLead(row: ListedLead, translate: (message: Message) => string): Lead {
  const { id, state, kind, score, machine_id, machine_name, site_name, sample } = row
  const signal = signalOf(row)
  const client = row.client === UNSPECIFIED_ADDRESS ? null : row.client
  return {
    id,
    state,
    kind,
    threat_type: signal.threat,
    adversary: row.adversary.replace(machine_id, () => client ?? machine_name ?? row.client),
    names_endpoint: row.adversary.includes(machine_id),
    score,
    reasons: signal.reasons.map(({ points, text }) => ({
      points: Math.round(points),
      text: translate(text),
    })),
    facts: signal.facts,
    machine_id,
    machine_name,
    client,
    site_name,
    sample,
    first_at: row.first_at.toISOString(),
    last_at: row.last_at.toISOString(),
    events_query: eventsQuery(signal),
    dismissed_for: state === 'dismissed' ? row.dismissed_for : null,
    incident_id: state === 'promoted' ? row.incident_id : null,
  }
}
