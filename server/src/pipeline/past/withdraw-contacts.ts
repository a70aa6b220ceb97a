import { sql, type RawBuilder } from 'kysely'
import { FINDINGS_PER_STEP, removeFindings } from '../../incidents/store/remove-findings.ts'
import { relationOf } from '../../platform/duckdb/json-relation.ts'
import { inSlices } from '../../platform/process/slices.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { domainOf } from '../../traffic/events/schema.ts'
import { QUARTER } from '../../traffic/store/quarters.ts'
import { markUnjudged } from '../../traffic/store/unjudged.ts'
import { withMatcher } from '../batch/with-matcher.ts'
import { matchGroups, storeSomeContacts } from './match-groups.ts'
import { keyOfGroup, readGroups, withPast, type EventGroup, type Past } from './past-events.ts'

/** Each round reads the event store once. */
const CONTACTS_A_ROUND = 20_000

type Withdrawn = Omit<EventGroup, 'events'> & { id: number }

/**
 * Removes the contacts that pass a condition, and matches their events against the indicators that
 * are left. Both happen in one transaction, so an incident that another list upholds is kept.
 * With `only`, a contact goes only if its events are still stored, and pass that test too.
 */
export async function withdrawContacts(
  services: Services,
  companyId: number,
  which: RawBuilder<unknown>,
  signal?: AbortSignal,
  only?: (group: EventGroup) => boolean,
): Promise<void> {
  const db = forCompany(services.bulkDb, companyId)

  async function replace(past: Past, ids: number[], groups: EventGroup[]): Promise<void> {
    for await (const slice of inSlices(ids, FINDINGS_PER_STEP)) {
      signal?.throwIfAborted()
      const these = sql`id = any(${slice}::bigint[]) and coalesce(${which}, false)`
      let isDone = true
      await withMatcher(services, companyId, (locked, matcher) =>
        removeFindings(locked, these, services.clock.now(), async () => {
          isDone = (await storeSomeContacts(locked, services, matcher, past, groups)).isDone
        }),
      )
      if (!isDone) await matchGroups(services, companyId, past, groups)
    }
  }

  /** Gives false if they all stay. */
  async function withdraw(past: Past, contacts: Withdrawn[]): Promise<boolean> {
    const ids = new Map(contacts.map((contact): [string, number[]] => [keyOfGroup(contact), []]))
    for (const contact of contacts) ids.get(keyOfGroup(contact))?.push(contact.id)
    const wanted = await relationOf(
      past,
      contacts.map(({ destination, quarter }) => ({
        domain: domainOf(destination),
        destination,
        quarter,
      })),
      { domain: 'varchar', destination: 'varchar', quarter: 'integer' },
    )
    const wantedGroups = ids.size
    for await (const page of readGroups(past, wanted)) {
      const groups = page.filter((group) => ids.has(keyOfGroup(group)) && (!only || only(group)))
      const keys = groups.map(keyOfGroup)
      await replace(
        past,
        keys.flatMap((key) => ids.get(key) ?? []),
        groups,
      )
      for (const key of keys) ids.delete(key)
    }
    if (only) return ids.size < wantedGroups
    // The events of these are no longer stored.
    await replace(past, [...ids.values()].flat(), [])
    return true
  }

  for (let after = 0; ;) {
    const { rows } = await sql<Withdrawn>`
      select id, collector_id as "collectorId", client, destination, quarter
      from ${db.table('contacts')} where ${which} and id > ${after}
      order by id limit ${CONTACTS_A_ROUND}
    `.execute(db)
    const last = rows.at(-1)
    if (!last) return
    const times = rows.map(({ quarter }) => quarter * QUARTER)
    const scope = { from: Math.min(...times), to: Math.max(...times) + QUARTER }
    after = last.id
    if (!(await withPast(services, companyId, scope, (past) => withdraw(past, rows), signal)))
      continue
    // The detectors leave out what an indicator has matched.
    await withCompanyLock(db, companyId, (locked) => markUnjudged(locked, scope.from, scope.to))
  }
}
