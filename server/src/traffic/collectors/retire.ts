import { notFound } from '../../platform/http/refusal.ts'
import type { Services } from '../../platform/services/services.ts'
import { audit, type AuditSource } from '../../tenancy/audit/audit.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { gatewayDirectory } from '../gateways/directory.ts'
import type { CollectorRow } from './records.ts'

/** An appliance's key and code, a gateway's addresses and devices, and the warning that it is silent. */
const FREED = ['appliances', 'gateway_addresses', 'roaming_devices', 'silences'] as const

async function retire(db: CompanyDb, id: string, now: Date): Promise<void> {
  await db
    .updateTable('collectors')
    .set({ retired_at: now })
    .where('id', '=', id)
    .where('retired_at', 'is', null)
    .returning('id')
    .executeTakeFirstOrThrow(notFound)
  for (const table of FREED) {
    await db.deleteFrom(table).where('collector_id', '=', id).execute()
  }
}

/** Takes a collector out of use for good. What it recorded stays. */
export async function retireCollector(
  call: AuditSource & { services: Services },
  row: CollectorRow,
): Promise<void> {
  const { services } = call
  await forCompany(services.db, row.company_id).inTransaction(async (db) => {
    await retire(db, row.id, services.clock.now())
    await audit({ ...call, services: { ...services, db } }, 'collector_retired', { name: row.name })
  })
  if (row.kind === 'gateway') await services.use(gatewayDirectory).announce(row.company_id)
  services.live.publish(row.company_id, ['collectors', 'notifications'])
}
