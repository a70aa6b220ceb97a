import { sql } from 'kysely'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { rowOf, type FindingRow } from '../../incidents/read/detail.ts'
import type { Evidence } from '../../incidents/store/finding.ts'
import { findingsOfEndpoint } from '../../incidents/store/lookup-keys.ts'
import { rowsOfIncident } from '../../incidents/store/of-incident.ts'
import type { IncidentRow } from '../../incidents/store/tables.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { Selection } from '../../detection/signals/signal.ts'
import type { Span } from '../search/search.ts'

const MOST_FINDINGS = 2000
const MOST_TARGETS = 5000
/** A finding keeps no more than these. */
const MOST_TARGETS_OF_A_FINDING = 100
const LONGEST_SPAN = 7 * DAY

/** The events behind one machine's findings of one kind. */
export interface Subject extends Span {
  machineId: string
  evidence: Evidence
  selection: Selection
  /** The findings rest on more events than these. */
  isPartial: boolean
}

/** The adversary if the destination is under it, so that all of its subdomains are found. */
function selectionByDestination({ adversary }: IncidentRow, finding: FindingRow): Selection {
  const { destination, evidence } = finding
  if (evidence.kind === 'dga') return { isDns: true }
  if (evidence.kind === 'network-scan') return { isDns: false }
  if (destination?.endsWith(`.${adversary}`)) return { domain: adversary }
  return { targets: [destination ?? adversary] }
}

/** A finding names only the targets of its own quarter hour, so the earlier ones are read too. */
export async function readSubject(
  db: CompanyDb,
  incident: IncidentRow,
  latest: FindingRow,
  machineId: string,
): Promise<Subject> {
  const { evidence } = latest
  const to = latest.at.getTime() + 1
  const { rows } = await sql<{ at: Date; destination: string | null; targets: string[] | null }>`
    select at, destination, evidence -> 'selection' -> 'targets' as targets
    from ${rowOf(db, incident)},
      lateral (
        select machine_id, client from ${rowsOfIncident('incident_endpoints')}
          and machine_id = ${machineId}
      ) as endpoint,
      lateral (
        select at, destination, evidence from ${findingsOfEndpoint(sql`${latest.threat_type}::text`)}
          and at >= ${new Date(to - LONGEST_SPAN)}
        order by at desc limit ${MOST_FINDINGS}
      ) as found
    where evidence ->> 'kind' = ${evidence.kind}
    order by at desc limit ${MOST_FINDINGS}
  `.execute(db)
  const first = (rows.at(-1) ?? latest).at.getTime()
  const subject = { machineId, evidence, to }

  if (evidence.selection) {
    // A connection may be logged by address, and its name looked up before the findings begin.
    const all = [
      ...new Set(rows.flatMap((row) => row.targets?.concat(row.destination ?? []) ?? [])),
    ]
    const targets = all.slice(0, MOST_TARGETS)
    const isPartial =
      all.length > MOST_TARGETS ||
      rows.some((row) => (row.targets?.length ?? 0) >= MOST_TARGETS_OF_A_FINDING)
    const selection = { ...evidence.selection, ...(targets.length > 0 && { targets }) }
    return { ...subject, from: first, selection, isPartial }
  }
  // Version 0.1.0 dated a detector's finding by the last of the events that led to it.
  const from = latest.confirmed ? first : first - DAY
  return { ...subject, from, selection: selectionByDestination(incident, latest), isPartial: false }
}
