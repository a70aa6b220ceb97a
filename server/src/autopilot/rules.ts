import { sql } from 'kysely'
import type { BlockRules } from '../../../src/core/wire/block-rules.ts'
import { IS_SAMPLE_SOURCE, isSourceOf } from '../intel/sources.ts'
import type { Services } from '../services.ts'
import { hashSecret } from '../settings/sealing.ts'
import { isBlocking } from './status.ts'

interface CurrentRules {
  /** Known without reading the indicators, so that an unchanged list costs little to ask for. */
  tag: string
  read(): Promise<BlockRules>
}

const OFF: BlockRules = { tag: '"off"', blocked: [], allowed: [] }

/** Made of indicators alone, and never of findings, so no detector's guess can be among them. */
async function readBlocked(
  { db, clock }: Services,
  sourceIds: string[],
): Promise<BlockRules['blocked']> {
  const { rows } = await sql<BlockRules['blocked'][number]>`
    select kind, (extract(epoch from expires_at) * 1000)::float8 as expires,
      string_agg(value, chr(10) order by value collate "C") as "values"
    from (
      select kind, value, nullif(max(coalesce(expires_at, 'infinity')), 'infinity') as expires_at
      from indicators where source_id = any(${sourceIds}::uuid[]) and kind != 'url'
      group by kind, value
    ) as longest
    where expires_at is null or expires_at > ${clock.now()}
    group by kind, expires_at order by kind, expires_at
  `.execute(db)
  return rows
}

/** What a company blocks outside this server: at its appliances and its firewalls. */
export async function currentRules(services: Services, companyId: number): Promise<CurrentRules> {
  const { db } = services
  const company = await db
    .selectFrom('companies')
    .selectAll()
    .where('id', '=', companyId)
    .executeTakeFirstOrThrow()
  if (!(await isBlocking(services, company)))
    return { tag: OFF.tag, read: () => Promise.resolve(OFF) }

  const sources = await db
    .selectFrom('indicator_sources')
    .select(['id', 'version'])
    .where(isSourceOf(companyId))
    .where(({ not }) => not(IS_SAMPLE_SOURCE))
    .where('version', 'is not', null)
    .orderBy('id')
    .execute()
  const allowed = await db
    .selectFrom('allowed_entries')
    .select(['kind', 'value'])
    .where('company_id', '=', companyId)
    .where('kind', '!=', 'url')
    .$narrowType<{ kind: 'domain' | 'ip' | 'cidr' }>()
    .orderBy('position')
    .execute()
  const tag = `"${hashSecret(JSON.stringify([sources, allowed]))}"`
  const ids = sources.map(({ id }) => id)
  return { tag, read: async () => ({ tag, allowed, blocked: await readBlocked(services, ids) }) }
}
