import { sql, type RawBuilder } from 'kysely'
import { findingsOfIncident } from '../../incidents/store/of-incident.ts'
import { ADVERSARY_TEXT } from '../../incidents/store/own-adversary.ts'
import { announceIncidents } from '../../incidents/store/record.ts'
import { setState, undoClosing } from '../../incidents/store/states.ts'
import { queueWithdrawal } from '../../intel/indicators/queue-withdrawal.ts'
import { readAllowed, type Allowed } from '../../intel/indicators/stored-allow-list.ts'
import { allowListFrom } from '../../parsing/indicators/allow-list.ts'
import type { Matcher } from '../../parsing/indicators/indicator.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'

interface Closing {
  actor?: string
  /** What the incident's history says was allowed. */
  named: string
  at: Date
}

/** Closes the incidents whose adversary, or whose every destination, new entries complete covering. */
export async function closeAllowed(
  db: CompanyDb,
  services: Services,
  entries: Allowed[],
  { actor, named, at }: Closing,
): Promise<number> {
  // Sign-ins are reported whatever is allowed, so an entry settles nothing about them.
  const unsettled = sql`closed_by_rule is null and 'Unusual Login' <> all(threat_types)`
  const covered = await findCovered(db, unsettled, entries)
  await sql`
    update incidents set closed_by_rule = 'allowed-afterwards'
    where ${db.owns('incidents')} and state = 'closed' and id = any(${covered}::uuid[])
  `.execute(db)
  const closed = await setState(db, sql`id = any(${covered}::uuid[])`, 'closed', {
    actor,
    reason: `Allow-list: ${named}`,
    at,
    rule: 'allow-list',
  })
  await queueWithdrawal(db, services)
  return closed.length
}

/** Once an entry has gone, brings back the incidents that the list closed and no longer covers. */
export async function restoreDisallowed(
  db: CompanyDb,
  services: Services,
  actor: string | undefined,
): Promise<void> {
  const closed = sql`closed_by_rule = 'allow-list' and findings_removed_at is null`
  const marked = sql`closed_by_rule = 'allowed-afterwards'`
  const covered = await findCovered(db, sql`(${closed} or ${marked})`)
  const uncovered = sql`id not in (select unnest(${covered}::uuid[]))`
  await sql`
    update incidents set closed_by_rule = null
    where ${db.owns('incidents')} and ${marked} and ${uncovered}
  `.execute(db)
  const reopened = await undoClosing(db, sql`${closed} and ${uncovered}`, {
    actor,
    at: services.clock.now(),
  })
  await announceIncidents(db, services, [], reopened)
  await queueWithdrawal(db, services)
}

/** Those of these incidents that the allow-list covers, with the help of `needed` if it is given. */
async function findCovered(
  db: CompanyDb,
  which: RawBuilder<unknown>,
  needed?: Allowed[],
): Promise<string[]> {
  const entries = await readAllowed(db)
  const whole = allowListFrom(entries)
  const part = needed ? allowListFrom(needed) : whole
  const values = new Set((needed ?? entries).map(({ value }) => value))
  const own = findingsOfIncident()
  const { rows } = await sql<{ id: string; adversary: string; destination: string }>`
    select id, ${ADVERSARY_TEXT} as adversary, (select destination from ${own} limit 1)
    from ${db.table('incidents')}
    where findings_removed_at is null and ${which}
  `.execute(db)

  const covered: string[] = []
  const likely: string[] = []
  for (const { id, adversary, destination } of rows) {
    if (values.has(adversary) || covers(part, adversary)) covered.push(id)
    // One destination rules out nearly every incident, which spares reading its findings.
    else if (covers(whole, destination)) likely.push(id)
  }
  const { rows: read } = await sql<{ id: string; destinations: string[] }>`
    select id, array(select distinct destination collate "default" from ${own}) as destinations
    from ${db.table('incidents')} where id = any(${likely}::uuid[])
  `.execute(db)
  const whollyCovered = read.filter(
    ({ destinations }) =>
      destinations.some((name) => covers(part, name)) &&
      destinations.every((name) => covers(whole, name)),
  )
  return [...covered, ...whollyCovered.map(({ id }) => id)]
}

function covers(list: Matcher, destination: string): boolean {
  return list.match({ destination }) !== undefined
}
