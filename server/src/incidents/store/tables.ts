import type { Generated, Selectable } from 'kysely'
import type {
  HistoryAction,
  IncidentState,
  Severity,
} from '../../../../src/contract/rules/incidents.ts'
import type { ContactType, ThreatType } from '../../../../src/contract/rules/threats.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { Collected } from '../../traffic/store/tables.ts'
import type { Evidence } from './finding.ts'

/** With `allowed-afterwards`, a person closed it before the allow-list came to cover it. */
export type ClosingRule = 'allow-list' | 'allowed-afterwards' | 'no-findings'

interface IncidentsTable {
  company_id: number
  id: Generated<string>
  /** Where it is one of the company's machines, it holds that machine's id. */
  adversary: string
  /** Set for such an adversary: the same, with the machine's latest address. */
  shown_adversary: Generated<string | null>
  /** The sample's incidents are kept apart from the company's own. */
  sample: boolean
  /** The most serious of `threat_types`. */
  threat_type: ThreatType
  threat_types: ThreatType[]
  severity: Severity
  state: IncidentState
  state_reason: string | null
  assignee: Generated<string | null>
  test: boolean
  /** At least one finding is an indicator's match. */
  confirmed: boolean
  found_afterwards: boolean
  /** The adversary is one of the company's own machines, so it is endpoint detail. */
  names_endpoint: boolean
  contacts: number
  first_at: Date
  last_at: Date
  opened_at: Date
  closed_at: Date | null
  closed_by_rule: ClosingRule | null
  /** Machines that older evidence has added since it was closed. */
  unreviewed_endpoints: Generated<number>
  /** Set while it has no findings, and is kept for its notes. */
  findings_removed_at: Date | null
  /** Those that retention removed. They are not among `contacts`. */
  expired_contacts: Generated<number>
}

export type IncidentRow = Selectable<IncidentsTable>

export interface IncidentChange {
  companyId: number
  incident: IncidentRow
  change: 'opened' | 'reopened' | 'escalated'
  /** What an escalated incident rose from. */
  earlierSeverity?: IncidentRow['severity']
}

/** A machine has a row for each of its addresses and collectors. */
interface IncidentEndpointsTable {
  company_id: number
  incident_id: string
  machine_id: string
  client: string
  collector_id: string | null
  client_name: string | null
  contacts: number
  first_at: Date
  last_at: Date
}

interface IncidentHistoryTable {
  company_id: number
  incident_id: string
  id: Generated<number>
  at: Date
  action: HistoryAction
  /** Null where Sonde did it. */
  actor: string | null
  text: string | null
}

/** Written by triggers, so that no way of changing an incident can forget it. */
interface IncidentChangesTable {
  company_id: number
  id: Generated<number>
  /** Null until a reader has given it its place in the feed. */
  position: number | null
  incident_id: string
  sample: boolean
  at: Date
  change: HistoryAction | 'updated' | 'removed'
  history_id: number | null
}

/** Findings that are no contacts. The `findings` view is these and the contacts together. */
interface FindingsTable {
  company_id: number
  collector_id: string | null
  source_id: string
  at: Date
  /** The machine that held `client` at that time. */
  machine_id: string | null
  client: string | null
  client_name: string | null
  destination: string
  adversary: string
  threat_type: ThreatType
  evidence: Evidence
  events: number
  test: boolean
  sample: boolean
  confirmed: boolean
  found_afterwards: boolean
}

export interface ContactsTable extends Collected {
  id: Generated<number>
  /** The list that holds the indicator. */
  source_id: string
  at: Date
  quarter: number
  machine_id: string
  client: string
  client_name: string | null
  destination: string
  adversary: string
  threat_type: ContactType
  evidence: Evidence
  /** An indicator matched; false for a detector's finding. */
  confirmed: boolean
  /** One, unless the contact was found afterwards and stands for several events. */
  events: number
  test: boolean
  sample: boolean
  found_afterwards: boolean
}

/** An incident's findings, summed by their origin and kind. */
interface FindingCountsTable extends Pick<
  FindingsTable,
  | 'company_id'
  | 'collector_id'
  | 'source_id'
  | 'threat_type'
  | 'test'
  | 'confirmed'
  | 'found_afterwards'
  | 'events'
> {
  incident_id: string
  names_endpoint: boolean
  findings: number
}

/** An incident's contacts, summed by quarter hour. */
type ContactQuartersTable = Pick<
  ContactsTable,
  'company_id' | 'adversary' | 'sample' | 'quarter' | 'source_id' | 'threat_type' | 'events'
>

/** Findings, summed by UTC day, adversary and machine. */
interface FindingDaysTable extends Pick<
  FindingsTable,
  | 'company_id'
  | 'adversary'
  | 'sample'
  | 'threat_type'
  | 'machine_id'
  | 'client'
  | 'client_name'
  | 'collector_id'
> {
  day: number
  /** Those with findings, in order. The next two have an entry for each. */
  quarters: number[]
  findings: number[]
  /** The day's contacts up to and including that quarter hour. */
  running: number[]
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    contacts: ContactsTable
    contact_quarters: ContactQuartersTable
    finding_days: FindingDaysTable
    incidents: IncidentsTable
    incident_changes: IncidentChangesTable
    incident_endpoints: IncidentEndpointsTable
    incident_history: IncidentHistoryTable
    finding_counts: FindingCountsTable
    other_findings: FindingsTable
    findings: FindingsTable
  }
}

declare module '../../platform/services/services.ts' {
  interface Hooks {
    /** Incidents opened, reopened or became more severe. It runs in that transaction. */
    incidentsChanged(db: CompanyDb, services: Services, changes: IncidentChange[]): Promise<void>
  }
}
