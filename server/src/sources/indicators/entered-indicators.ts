import { randomUUID } from 'node:crypto'
import { sql, type Selectable } from 'kysely'
import type { OwnIndicator } from '../../../../src/contract/api/intel.ts'
import type { Pagination } from '../../../../src/contract/api/shapes.ts'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import type { ContactType } from '../../../../src/contract/rules/threats.ts'
import { insertBatch } from '../../intel/indicators/fill-source.ts'
import { announceLists, checkMayChangeLists, passOn } from '../../intel/indicators/sharing.ts'
import type { Indicator } from '../../parsing/indicators/indicator.ts'
import { mergePorts } from '../../parsing/indicators/ports.ts'
import { isPrivate } from '../../parsing/indicators/private-networks.ts'
import { pastJob } from '../../pipeline/past/past-job.ts'
import { contains } from '../../platform/database/contains.ts'
import { countRows } from '../../platform/database/count-rows.ts'
import type { Tables } from '../../platform/database/tables.ts'
import type { Call } from '../../platform/http/call.ts'
import type { PageQuery } from '../../platform/http/paging.ts'
import { readPage } from '../../platform/http/read-page.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { SignedIn } from '../../tenancy/access/route.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { readEnteredIndicator, readEnteredValue } from './entered-value.ts'
import { markAllowed } from './overridden.ts'

export const MAX_INDICATORS = 10_000
export const TOO_MANY: Message = msg(
  'At most {max} indicators can be entered. Upload a list instead',
  { max: MAX_INDICATORS },
)
const AUDITED_VALUES = 5
const SOURCE_NAME = msg('Own indicators')

type Row = Pick<
  Selectable<Tables['indicators']>,
  'value' | 'kind' | 'threat' | 'expires_at' | 'ports'
>

export function present(row: Row, now: Date): OwnIndicator {
  const { value, kind, threat, expires_at } = row
  return {
    value,
    kind,
    threat_type: threat,
    expires_at: expires_at?.toISOString() ?? null,
    expired: expires_at !== null && expires_at <= now,
    ports: (kind === 'ip' && row.ports) || [],
  }
}

/** Gives the company's source of entered indicators a new version, making it if need be. */
async function renewSource(
  db: CompanyDb,
  now: Date,
): Promise<{ sourceId: string; version: string }> {
  const version = randomUUID()
  const { id } = await db
    .insertInto('indicator_sources')
    .values({
      id: randomUUID(),
      company_id: db.companyId,
      name: SOURCE_NAME.id,
      entered: true,
      version,
      created_at: now,
    })
    .onConflict((conflict) =>
      conflict
        .column('company_id')
        .where(sql<boolean>`entered`)
        .doUpdateSet({ version }),
    )
    .returning('id')
    .executeTakeFirstOrThrow()
  return { sourceId: id, version }
}

export type AdminCall = Pick<Call, 'services' | 'ip'> & SignedIn

export async function readEnteredIndicators(
  db: CompanyDb,
  query: PageQuery & { search?: string },
  now: Date,
): Promise<[Pagination, OwnIndicator[]]> {
  const indicators = db
    .selectFrom('indicators')
    .innerJoin('indicator_sources', 'id', 'source_id')
    .where('entered', '=', true)
    .where(contains(['value'], query.search))
    .selectAll('indicators')
    .orderBy('value')
  const [pagination, page] = await readPage(indicators, query, (row) => present(row, now))
  return [pagination, await markAllowed(db, page)]
}

/** In milliseconds since the epoch. */
export function checkExpiry({ services }: AdminCall, written?: string | null): number | undefined {
  const expiry = written ? new Date(written) : undefined
  const isPast = expiry && expiry <= services.clock.now()
  checkFields({ expires_at: isPast ? msg('The expiry must be in the future') : null })
  return expiry?.getTime()
}

/** A value that is there already takes the new type and expiry, and keeps the ports that it had. */
export async function storeEntered(call: AdminCall, entries: Indicator[]): Promise<OwnIndicator[]> {
  const { services } = call
  const { companyId } = call.db
  const now = services.clock.now()
  const values = [...new Set(entries.map(({ value }) => value))]
  const isEntered = sql<boolean>`value = any(${values}::text[])`
  await checkMayChangeLists(call)
  const rows = await call.db.inTransaction(async (db) => {
    const update = await renewSource(db, now)
    const { sourceId, version } = update
    const replaced = await db
      .deleteFrom('indicators')
      .where('source_id', '=', sourceId)
      .where(isEntered)
      .returning(['value', 'ports'])
      .execute()
    const others = await countRows(db.selectFrom('indicators').where('source_id', '=', sourceId))
    checkFields({ base: others + values.length > MAX_INDICATORS ? TOO_MANY : null })
    const earlier = new Map(replaced.map(({ value, ports }) => [value, ports]))
    const widened = entries.map((entry) => {
      const ports = earlier.get(entry.value)
      return ports ? { ...entry, ports: mergePorts(ports, entry.ports) } : entry
    })
    await insertBatch(db, sourceId, widened, 0)
    await services.use(jobQueue).enqueue(db, pastJob, { companyId, update }, { companyId })
    await passOn(db, services, { update })
    const more = values.length > AUDITED_VALUES ? ` (+${values.length - AUDITED_VALUES})` : ''
    await audit({ ...call, services: { ...services, db } }, 'indicator_added', {
      name: values.slice(0, AUDITED_VALUES).join(', ') + more,
    })
    return db
      .updateTable('indicators')
      .set({ added_in: version })
      .where('source_id', '=', sourceId)
      .where(isEntered)
      .returningAll()
      .execute()
  })
  await announceLists(call.db, services)
  return markAllowed(
    call.db,
    rows.map((row) => present(row, now)),
  )
}

export async function enterIndicator(
  call: AdminCall,
  indicator: { value: string; threat_type: ContactType; expires_at?: string | null },
): Promise<OwnIndicator> {
  const entered = readEnteredIndicator(indicator.value, indicator.threat_type)
  checkFields({
    // One private address may be meant, such as a honeypot's.
    value:
      entered.kind === 'cidr' && isPrivate(entered)
        ? msg('{value} is a private or local network, and would flag your own machines.', {
            value: entered.value,
          })
        : null,
  })
  const expires = checkExpiry(call, indicator.expires_at)
  const [stored] = await storeEntered(call, [{ ...entered, expires }])
  if (!stored) throw notFound()
  return stored
}

export async function removeEnteredIndicator(call: AdminCall, written: string): Promise<void> {
  const { services } = call
  await checkMayChangeLists(call)
  const { value } = readEnteredValue(written)
  await call.db.inTransaction(async (db) => {
    const { sourceId } = await renewSource(db, services.clock.now())
    await db
      .deleteFrom('indicators')
      .where('source_id', '=', sourceId)
      .where('value', '=', value)
      .returning('value')
      .executeTakeFirstOrThrow(notFound)
    await audit({ ...call, services: { ...services, db } }, 'indicator_removed', { name: value })
  })
  await announceLists(call.db, services)
}
