import { sql } from 'kysely'
import type { Coverage } from '../../../../src/contract/api/coverage.ts'
import type { Incident } from '../../../../src/contract/api/incidents.ts'
import { SEVERITIES } from '../../../../src/contract/rules/incidents.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { IS_ALLOWED } from '../../incidents/store/allowed.ts'
import { selectIncidents } from '../../incidents/read/filter.ts'
import { findRows, present } from '../../incidents/read/read-incidents.ts'
import { readerOf, type Reader } from '../../incidents/read/reader.ts'
import type { IncidentRow } from '../../incidents/store/tables.ts'
import { retentionSettings } from '../../pipeline/retention/remove-old.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import type { CompanyRow } from '../../tenancy/companies/tables.ts'
import { withEvents } from '../../traffic/events/read.ts'
import { readHolders, withMachines } from '../../traffic/machines/events.ts'
import { QUARTER } from '../../traffic/store/quarters.ts'
import { readCoverage } from '../coverage/coverage.ts'
import { endedDays, type Period } from './periods.ts'

const INCIDENTS_LISTED = 10
const MACHINES_NAMED = 3

interface Traffic {
  machines: number
  events: number
  /** The kinds of log that the events came from. */
  sources: string[]
  /** The starts of the quarter hours that had an event. */
  busy: number[]
}

interface Threats {
  /** With activity in the period, or first noticed in it. */
  found: number
  /** Of those and of earlier ones, how many are open now. */
  open: number
  /** The open ones first, then the most severe. */
  listed: (Incident & { isEarlier: boolean })[]
  unlisted: number
}

/** All of it leaves out the sample, test contacts and allowed incidents. */
export interface ReportFacts extends Omit<Traffic, 'busy'>, Threats {
  company: CompanyRow
  period: Period
  madeAt: Date
  emptyDays: number
  isPartlyRemoved: boolean
  handled: Record<'closed' | 'muted' | 'commented', number>
  coverage: Coverage
}

async function readTraffic({ services, db }: Reader, { from, to }: Period): Promise<Traffic> {
  const own = await db.selectFrom('collectors').select('id').where('kind', '<>', 'sample').execute()
  const scope = { from, to, collectorIds: own.map(({ id }) => id) }
  const holders = await readHolders(db, scope)
  return withEvents(services, db, scope, async (reader) => {
    const [totals] = await reader.query(sql<Pick<Traffic, 'machines' | 'events'>>`
      select count(distinct machine_id)::double as machines, coalesce(sum("count"), 0)::double as events
      from ${await withMachines(reader, holders, reader.events)}
    `)
    const seen = await reader.query(sql<{ source: string; quarter: number }>`
      select distinct source, (time // ${sql.lit(QUARTER)})::double as quarter from ${reader.events}
    `)
    return {
      machines: totals?.machines ?? 0,
      events: totals?.events ?? 0,
      sources: [...new Set(seen.map(({ source }) => source))],
      busy: seen.map(({ quarter }) => quarter * QUARTER),
    }
  })
}

async function readThreats(reader: Reader, period: Period): Promise<Threats> {
  type Row = Pick<IncidentRow, 'id' | 'state' | 'severity' | 'opened_at'>
  const [from, to] = [new Date(period.from), new Date(period.to)]
  const active = await selectIncidents(
    reader,
    { from: from.toISOString(), to: to.toISOString() },
    (incidents) =>
      sql<Row>`select id, state, severity, opened_at from ${incidents} and not sample and not test`,
  )
  const known = await selectIncidents(
    reader,
    {},
    (incidents) => sql<Row>`
      select id, state, severity, opened_at from ${incidents} and not sample and not test
        and findings_removed_at is null and not ${IS_ALLOWED}
        and opened_at < ${to} and (state = 'open' or opened_at >= ${from})
    `,
  )
  const noticed = known.filter(({ opened_at }) => opened_at >= from)
  const found = new Set([...active, ...noticed].map(({ id }) => id))
  const weight = ({ state, severity }: Row): number =>
    (state === 'open' ? SEVERITIES.length : 0) + SEVERITIES.indexOf(severity)
  const all = [...new Map([...active, ...known].map((row) => [row.id, row])).values()].sort(
    (one, other) => weight(other) - weight(one) || one.id.localeCompare(other.id),
  )
  const ids = all.slice(0, INCIDENTS_LISTED).map(({ id }) => id)
  const listed = await present(reader, await findRows(reader, ids), MACHINES_NAMED)
  return {
    found: found.size,
    open: all.filter(({ state }) => state === 'open').length,
    listed: listed
      .sort((one, other) => ids.indexOf(one.id) - ids.indexOf(other.id))
      .map((incident) => ({ ...incident, isEarlier: !found.has(incident.id) })),
    unlisted: all.length - ids.length,
  }
}

async function readHandled(db: CompanyDb, { from, to }: Period): Promise<ReportFacts['handled']> {
  const { rows } = await sql<{ action: string; count: number }>`
    select action, count(distinct incident_id)::int as count
    from ${db.table('incident_history')} join ${db.table('incidents')} on incidents.id = incident_id
    where at >= ${new Date(from)} and at < ${new Date(to)} and not sample and not test
      and not ${IS_ALLOWED}
    group by action
  `.execute(db)
  const count = (action: string): number => rows.find((row) => row.action === action)?.count ?? 0
  return { closed: count('closed'), muted: count('muted'), commented: count('commented') }
}

export async function readReportFacts(
  services: Services,
  company: CompanyRow,
  period: Period,
): Promise<ReportFacts> {
  const db = forCompany(services.db, company.id)
  const madeAt = services.clock.now()
  const now = madeAt.getTime()
  // The facts are worded later, in each recipient's language.
  const reader = await readerOf({ services, db, company, translate: () => '' })
  // Read first: matching that ends meanwhile must not make earlier figures look complete.
  const coverage = await readCoverage(services, company.id, period)
  const { busy, ...traffic } = await readTraffic(reader, period)
  const { days: keptDays } = services.settings.read(retentionSettings)
  return {
    company,
    period,
    madeAt,
    ...traffic,
    ...(await readThreats(reader, period)),
    emptyDays: endedDays(period, company.time_zone, now).filter(
      ({ from, to }) => !busy.some((time) => from <= time && time < to),
    ).length,
    isPartlyRemoved: keptDays > 0 && period.from < now - keptDays * DAY,
    handled: await readHandled(db, period),
    coverage: { ...coverage, gaps: coverage.gaps.filter(({ kind }) => kind !== 'only_sample') },
  }
}
