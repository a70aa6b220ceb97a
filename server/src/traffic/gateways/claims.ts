import { randomBytes } from 'node:crypto'
import { sql } from 'kysely'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { displayNetwork, isPrivateNetwork } from '../../parsing/events/networks.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Database } from '../../platform/database/tables.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { operatorCompanyId } from '../../tenancy/operator/account.ts'

export const PROOF_SUFFIX = '.proof.sonde.test'

export interface GatewayKey {
  companyId: number
  collectorId: string
}

/** Changes to claims hold one lock, across processes, so each sees what the one before it did. */
export function changeClaims<Result>(
  db: Database,
  change: (transaction: Database) => Promise<Result>,
): Promise<Result> {
  return db.transaction().execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(hashtext('gateway_addresses'))`.execute(transaction)
    return change(transaction)
  })
}

export function newProofName(): string {
  return randomBytes(12).toString('hex') + PROOF_SUFFIX
}

/** What keeps a gateway from a range: any claim of its own company, or an active one of another. */
export function findHolder(
  db: Database,
  { companyId, collectorId }: GatewayKey,
  network: string,
): Promise<{ company_id: number; name: string; network: string } | undefined> {
  return acrossCompanies(db)
    .selectFrom('gateway_addresses as claim')
    .innerJoin('collectors', (join) =>
      join
        .onRef('collectors.company_id', '=', 'claim.company_id')
        .onRef('collectors.id', '=', 'claim.collector_id'),
    )
    .select(['collectors.company_id', 'collectors.name', 'network'])
    .where(sql<boolean>`network && ${network}::cidr`)
    .where('claim.collector_id', '!=', collectorId)
    .where(({ or, eb }) => or([eb('active', '=', true), eb('claim.company_id', '=', companyId)]))
    .executeTakeFirst()
}

async function findConflict(
  db: Database,
  gateway: GatewayKey,
  network: string,
): Promise<Message | undefined> {
  const holder = await findHolder(db, gateway, network)
  if (!holder) return undefined
  const address = displayNetwork(network)
  return holder.company_id === gateway.companyId
    ? msg('{address} is already in your gateway "{name}"', { address, name: holder.name })
    : msg('{address} is already in use by another company', { address })
}

/** Makes these the gateway's ranges. One that it had keeps its proof, grant or one-time name. */
export async function setClaims(
  db: Database,
  gateway: GatewayKey,
  networks: string[],
): Promise<void> {
  const { companyId: company_id, collectorId: collector_id } = gateway
  for (const network of networks) {
    checkFields({ addresses: await findConflict(db, gateway, network) })
  }
  const own = forCompany(db, company_id)
  await own
    .deleteFrom('gateway_addresses')
    .where('collector_id', '=', collector_id)
    .where(sql<boolean>`network <> all(${networks}::cidr[])`)
    .execute()
  if (networks.length === 0) return
  const approval = (await operatorCompanyId(db)) === company_id ? 'automatic' : 'waiting'
  const claims = networks.map((network) => ({
    company_id,
    collector_id,
    network,
    ...(isPrivateNetwork(network) ? ({ approval } as const) : { proof_name: newProofName() }),
  }))
  await own
    .insertInto('gateway_addresses')
    .values(claims)
    .onConflict((conflict) =>
      conflict.columns(['company_id', 'collector_id', 'network']).doNothing(),
    )
    .execute()
}

/** Spends a one-time name. False if it is spent already, or another company proved the range first. */
export function proveClaim(db: Database, gateway: GatewayKey, name: string): Promise<boolean> {
  return changeClaims(db, async (transaction) => {
    const own = forCompany(transaction, gateway.companyId)
    const claim = await own
      .selectFrom('gateway_addresses')
      .select('network')
      .where('proof_name', '=', name)
      .executeTakeFirst()
    if (!claim || (await findHolder(transaction, gateway, claim.network))) return false
    await own
      .updateTable('gateway_addresses')
      .set({ proof_name: null })
      .where('proof_name', '=', name)
      .execute()
    return true
  })
}
