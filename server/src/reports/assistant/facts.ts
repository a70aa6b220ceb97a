import { sql } from 'kysely'
import type { AssistantSubject } from '../../../../src/contract/api/assistant.ts'
import type { Incident, IncidentSelection } from '../../../../src/contract/api/incidents.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { defang } from '../../../../src/contract/rules/defang.ts'
import {
  SEVERITIES,
  type IncidentState,
  type Severity,
} from '../../../../src/contract/rules/incidents.ts'
import { nextSteps } from '../../../../src/contract/rules/next-steps.ts'
import type { ThreatType } from '../../../../src/contract/rules/threats.ts'
import { evidenceOf, readLatestFindings } from '../../incidents/read/detail.ts'
import { selectIncidents } from '../../incidents/read/filter.ts'
import type { MachineDetails } from '../../incidents/read/machine-details.ts'
import { findRow, present, readRows } from '../../incidents/read/read-incidents.ts'
import { requireEndpoints, type Reader } from '../../incidents/read/reader.ts'
import { Refusal } from '../../platform/http/refusal.ts'
import { readRange } from '../../traffic/store/range.ts'
import { readEventCounts, totalOf } from '../activity/distribution.ts'

const ENDPOINTS_OF_AN_INCIDENT = 20
const REASONS = 10
const INCIDENTS_OF_A_PERIOD = 15
const ENDPOINTS_IN_A_PERIOD = 3

export type IncidentFacts = Omit<Incident, 'id' | 'state_reason' | 'assignee' | 'endpoints'> & {
  /** Null on a tier without endpoint detail. */
  endpoints: ({ address: string; labels: string[]; contacts: number } & MachineDetails)[] | null
}

export interface PeriodFacts {
  from: string
  to: string
  only_some_labels: boolean
  events_analysed: number
  threat_contacts: number
  incident_counts: {
    state: IncidentState
    severity: Severity
    threat_type: ThreatType
    count: number
  }[]
  /** Their contacts and endpoints are of their whole life, not of the period alone. */
  most_severe_open_incidents: IncidentFacts[]
}

/** All that an answer may draw on. It holds nothing that the reader could not fetch themselves. */
export type Facts =
  { incident: IncidentFacts; evidence: string[]; next_steps: string[] } | { period: PeriodFacts }

/** What colleagues wrote, such as the reason for muting, is not sent to a model. */
function factsOf(whole: Incident): IncidentFacts {
  const { id: _id, state_reason: _reason, assignee: _assignee, ...incident } = whole
  const endpoints = incident.endpoints?.map(
    ({ client, name, site_name, speaks_for_many, labels, contacts }) => ({
      address: client,
      name,
      site_name,
      speaks_for_many,
      labels: labels.map((label) => label.name),
      contacts,
    }),
  )
  return { ...incident, adversary: defang(incident.adversary), endpoints: endpoints ?? null }
}

async function readIncidentFacts(reader: Reader, id: string): Promise<Facts> {
  const row = await findRow(reader, id)
  const [incident] = (await present(reader, [row], ENDPOINTS_OF_AN_INCIDENT)) as [Incident]
  const evidence = (await readLatestFindings(reader, row)).map((found) => evidenceOf(reader, found))
  const kinds = evidence.map(({ kind }) => kind)
  const reasons = evidence.map(({ reason }) =>
    reason.split(incident.adversary).join(defang(incident.adversary)),
  )
  return {
    incident: factsOf(incident),
    evidence: [...new Set(reasons)].slice(0, REASONS),
    next_steps: nextSteps(incident, kinds).map(reader.translate),
  }
}

type IncidentCount = PeriodFacts['incident_counts'][number]

async function countIncidents(
  reader: Reader,
  filters: IncidentSelection,
): Promise<IncidentCount[]> {
  const rows = await selectIncidents(
    reader,
    filters,
    (incidents) => sql<IncidentCount>`
      select state, severity, threat_type, count(*) from ${incidents} group by 1, 2, 3
    `,
  )
  const groups = new Map<string, IncidentCount>()
  for (const row of rows) {
    const key = `${row.state} ${SEVERITIES.length - SEVERITIES.indexOf(row.severity)} ${row.threat_type}`
    groups.set(key, { ...row, count: row.count + (groups.get(key)?.count ?? 0) })
  }
  return [...groups].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, group]) => group)
}

async function readPeriodFacts(
  reader: Reader,
  selection: { from: string; to: string; labels: string[] },
): Promise<Facts> {
  const { from, to, labels } = selection
  const range = readRange(selection)
  if (labels.length > 0) requireEndpoints(reader)
  const events = await readEventCounts(reader.services, reader.db, { range, labels })
  const totals = totalOf(events)
  const worst = await readRows(
    reader,
    { from, to, labels, states: ['open'], order: 'severity' },
    { limit: INCIDENTS_OF_A_PERIOD, offset: 0 },
  )
  const incidents = await present(reader, worst.rows, ENDPOINTS_IN_A_PERIOD)
  return {
    period: {
      from,
      to,
      only_some_labels: labels.length > 0,
      events_analysed: totals.All,
      threat_contacts: totals.TotalThreats,
      incident_counts: await countIncidents(reader, { from, to, labels }),
      most_severe_open_incidents: incidents.map(factsOf),
    },
  }
}

export function readFacts(reader: Reader, subject: AssistantSubject): Promise<Facts> {
  const { incident_id, from, to, labels = [] } = subject
  if (incident_id !== undefined) return readIncidentFacts(reader, incident_id)
  if (from && to) return readPeriodFacts(reader, { from, to, labels })
  throw new Refusal(422, 'invalid', msg('Name an incident or a period to ask about'))
}
