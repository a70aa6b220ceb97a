import { sql, type Selectable, type SelectQueryBuilder } from 'kysely'
import type { Gateway } from '../../../../src/contract/api/gateways.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { displayNetwork } from '../../parsing/events/networks.ts'
import { unscoped } from '../../platform/database/across-companies.ts'
import { countRows } from '../../platform/database/count-rows.ts'
import type { Tables } from '../../platform/database/tables.ts'
import { UUID } from '../../platform/database/uuid.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { describeCollector } from '../../traffic/collectors/describe.ts'
import type { CollectorsTable } from '../../traffic/collectors/tables.ts'
import { changeClaims, setClaims } from '../../traffic/gateways/claims.ts'
import { readSiteNames } from '../../traffic/machines/sites.ts'
import { servesHttps } from './roaming/over-https.ts'
import { gatewayServer } from './server.ts'

const MAX_GATEWAYS = 1_000

export type GatewayRow = Selectable<CollectorsTable>

export function gatewaysOf(db: CompanyDb): SelectQueryBuilder<Tables, 'collectors', object> {
  return db.selectFrom('collectors').where('kind', '=', 'gateway').where('retired_at', 'is', null)
}

export async function findGateway(db: CompanyDb, id: string): Promise<GatewayRow> {
  if (!UUID.test(id)) throw notFound()
  return gatewaysOf(db).selectAll().where('id', '=', id).executeTakeFirstOrThrow(notFound)
}

export async function describeGateways(
  db: CompanyDb,
  services: Services,
  rows: GatewayRow[],
): Promise<Gateway[]> {
  if (rows.length === 0) return []
  const claims = await db
    .selectFrom('gateway_addresses')
    .selectAll()
    .where(
      'collector_id',
      'in',
      rows.map(({ id }) => id),
    )
    .orderBy('network')
    .execute()
  const siteNames = await readSiteNames(db)
  const server = services.use(gatewayServer)
  const resolver = server.publicAddress()
  const encrypted = { https: servesHttps(services), tls: server.tlsAddress() !== undefined }
  return rows.map((row) => {
    const own = claims.filter((claim) => claim.collector_id === row.id)
    return {
      ...describeCollector(row, siteNames),
      addresses: own.map(({ network }) => displayNetwork(network)),
      pending_proofs: own.flatMap(({ network, proof_name }) =>
        proof_name ? [{ address: displayNetwork(network), name: proof_name }] : [],
      ),
      pending_grants: own.flatMap(({ network, approval }) =>
        approval === 'waiting' ? [displayNetwork(network)] : [],
      ),
      resolver,
      encrypted,
    }
  })
}

/** Gives the gateway that has this name and exactly these ranges, making it if there is none. */
export function ensureGateway(
  company: CompanyDb,
  services: Services,
  name: string,
  networks: string[],
  siteId: string,
): Promise<GatewayRow> {
  const { companyId } = company
  return changeClaims(unscoped(company), async (transaction) => {
    const db = forCompany(transaction, companyId)
    const ranges = sql`array(
      select network from ${db.table('gateway_addresses')} where collector_id = collectors.id
    )`
    const same = await gatewaysOf(db)
      .selectAll()
      .where('name', '=', name)
      .where('site_id', '=', siteId)
      .where(sql<boolean>`${ranges} @> ${networks}::cidr[] and ${ranges} <@ ${networks}::cidr[]`)
      .executeTakeFirst()
    if (same) return same

    if ((await countRows(gatewaysOf(db))) >= MAX_GATEWAYS) {
      checkFields({ base: msg('A company can have at most {max} gateways', { max: MAX_GATEWAYS }) })
    }
    const created = await db
      .insertInto('collectors')
      .values({
        company_id: companyId,
        kind: 'gateway',
        name,
        site_id: siteId,
        source: 'dns-packets',
        created_at: services.clock.now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow()
    await setClaims(db, { companyId, collectorId: created.id }, networks)
    return created
  })
}

export function changeGateway(
  company: CompanyDb,
  id: string,
  { name, networks }: { name?: string; networks?: string[] },
): Promise<GatewayRow> {
  const { companyId } = company
  return changeClaims(unscoped(company), async (transaction) => {
    const db = forCompany(transaction, companyId)
    const before = await findGateway(db, id)
    // Updating first locks the row against being retired while its ranges change.
    const after = await db
      .updateTable('collectors')
      .set({ name: name ?? before.name })
      .where('id', '=', id)
      .where('retired_at', 'is', null)
      .returningAll()
      .executeTakeFirstOrThrow(notFound)
    if (networks) await setClaims(db, { companyId, collectorId: after.id }, networks)
    return after
  })
}
