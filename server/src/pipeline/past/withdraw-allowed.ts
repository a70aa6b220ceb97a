import { sql } from 'kysely'
import { HOUR } from '../../../../src/contract/rules/wall-clock.ts'
import { isOfThreat } from '../../incidents/read/allowed.ts'
import { FINDING_TOPICS } from '../../incidents/store/record.ts'
import { readAllowed } from '../../intel/indicators/stored-allow-list.ts'
import { allowListFrom } from '../../parsing/indicators/allow-list.ts'
import type { JobKind } from '../../platform/jobs/kind.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { mayMatchPast } from './match-past.ts'
import { withdrawContacts } from './withdraw-contacts.ts'

const CONTACTS_A_PAGE = 20_000

/** A page at a time, so that other calls run in between. */
async function* contactedDestinations(db: CompanyDb): AsyncGenerator<string> {
  for (let after = 0; ;) {
    const { rows } = await sql<{ last: number | null; destinations: string[] }>`
      select max(id) as last, array_agg(distinct destination collate "default") as destinations
      from (
        select id, destination from ${db.table('contacts')}
        where id > ${after} order by id limit ${CONTACTS_A_PAGE}
      ) as page
    `.execute(db)
    const [page] = rows
    if (!page?.last) return
    yield* page.destinations
    after = page.last
  }
}

/**
 * Takes the contacts with allowed destinations out of the incidents that other destinations keep
 * open, so that their machines are no longer blamed. Matching the past brings them back once the
 * entry is removed, so on a tier without that they stay.
 */
export const withdrawAllowedJob: JobKind<{ companyId: number }> = {
  name: 'withdraw-allowed',
  concurrency: 1,
  timeoutMs: HOUR,
  maxAttempts: Infinity,

  async run({ companyId }, { services, signal }) {
    const db = forCompany(services.bulkDb, companyId)
    const entries = await readAllowed(db)
    if (entries.length === 0 || !(await mayMatchPast(services, companyId))) return
    const allowList = allowListFrom(entries)
    const allowed = new Set<string>()
    for await (const destination of contactedDestinations(db)) {
      signal.throwIfAborted()
      if (allowList.match({ destination })) allowed.add(destination)
    }
    if (allowed.size === 0) return
    const which = sql`destination = any(${[...allowed]}::text[])
      and evidence ->> 'kind' = 'indicator' and ${isOfThreat(db)}`
    await withdrawContacts(services, companyId, which, signal)
    services.live.publish(companyId, FINDING_TOPICS)
  },
}
