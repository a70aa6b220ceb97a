import type { Message } from '../../../../src/contract/i18n/message.ts'
import type { IncidentChange, IncidentRow } from '../../incidents/store/tables.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'
import type { Summary } from './summary.ts'

export type NamedCompany = Pick<CompanyRow, 'id' | 'uuid' | 'name'>

interface EventOf<Type, Data> {
  type: Type
  timestamp: string
  data: { company: NamedCompany } & Data
}

type Copied = 'id' | 'threat_type' | 'severity' | 'confirmed' | 'found_afterwards' | 'test'

type AlertedIncident = Pick<IncidentRow, Copied | 'contacts'> &
  Pick<Summary, 'adversary' | 'endpoints'> & { first_at: string; last_at: string }

export type IncidentEvent = EventOf<
  `incident.${IncidentChange['change']}`,
  { incident: AlertedIncident }
>

export type HealthEvent =
  | EventOf<'collector.silent', { collector: { id: string; name: string; last_seen_at: string } }>
  | EventOf<
      'feed.failing',
      {
        feed: { id: string; name: string; error: Message }
        /** How many more of a channel's companies use the feed. They get no alert of their own. */
        other_companies: number
      }
    >

/** What is queued, and what every format is made from. Queued ones outlive an upgrade. */
export type AlertEvent = IncidentEvent | HealthEvent | EventOf<'webhook.test', object>

export function isOfIncident(event: AlertEvent): event is IncidentEvent {
  return 'incident' in event.data
}

export function namedCompany({ id, uuid, name }: NamedCompany): NamedCompany {
  return { id, uuid, name }
}

export function incidentEvent(
  { incident, change }: IncidentChange,
  { company, adversary, endpoints }: Summary,
  now: Date,
): IncidentEvent {
  const { id, threat_type, severity, confirmed, found_afterwards, test, contacts } = incident
  return {
    type: `incident.${change}`,
    timestamp: now.toISOString(),
    data: {
      company: namedCompany(company),
      incident: {
        id,
        adversary,
        threat_type,
        severity,
        confirmed,
        found_afterwards,
        test,
        contacts,
        first_at: incident.first_at.toISOString(),
        last_at: incident.last_at.toISOString(),
        endpoints,
      },
    },
  }
}

/** The portal's page for it. */
export function pathOf(event: AlertEvent): string {
  if (isOfIncident(event)) return `/incidents/${event.data.incident.id}`
  if (event.type === 'collector.silent') return '/collectors'
  return `/intelligence?view=${event.type === 'feed.failing' ? 'feeds' : 'alerts'}`
}
