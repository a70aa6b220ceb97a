import { sql, type RawBuilder } from 'kysely'
import { allowListOf, readAllowListVersion } from '../../intel/indicators/stored-allow-list.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'

/**
 * A condition on `leads`: the allow-list covers neither the adversary nor all of its destinations.
 * Those that it covers are only hidden, so that removing the entry brings them back.
 */
export async function isNotAllowed(
  services: Services,
  db: CompanyDb,
): Promise<RawBuilder<boolean>> {
  const version = await readAllowListVersion(db)
  const list = await allowListOf(db, services, version)
  if (!list) return sql`true`

  const { rows } = await sql<{ id: string; adversary: string; targets: string[] | null }>`
    select id, replace(adversary, machine_id::text, host(client)) as adversary,
      signal #> '{selection,targets}' as targets
    from ${db.table('leads')}
  `.execute(db)
  const covers = (destination: string): boolean => list.match({ destination }) !== undefined
  const covered = rows
    .filter(
      ({ adversary, targets }) => covers(adversary) || (targets?.length && targets.every(covers)),
    )
    .map(({ id }) => id)
  return sql`id not in (select unnest(${covered}::uuid[]))`
}
