import { sql } from 'kysely'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { removeIndicatorSource } from '../../intel/indicators/sources.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { withLongLock } from '../../tenancy/companies/long-lock.ts'
import { obstacleToDeletion } from '../../tenancy/departures/obstacles.ts'
import { mailStaff } from '../../tenancy/departures/staff.ts'
import { lockHolders } from '../../tenancy/offboarding/holders.ts'
import { removeSupervision } from '../../tenancy/providers/remove-supervision.ts'
import { endSessions, endSupervision } from '../../tenancy/sessions/end-sessions.ts'
import { hastenRemoval } from '../../traffic/events/upkeep/remove-files.ts'
import { gatewayDirectory } from '../../traffic/gateways/directory.ts'
import { inSteps, removeRows } from '../../traffic/store/remove-rows.ts'
import { tablesInRemovalOrder } from './table-order.ts'

interface Company {
  id: number
  name: string
}

/** Checks again what was checked when it was asked for. If that no longer holds, it is called off. */
async function begin(services: Services, db: CompanyDb, company: Company): Promise<boolean> {
  await lockHolders(db)
  const due = db
    .selectFrom('company_deletions')
    .selectAll()
    .where('due_at', '<=', services.clock.now())
  const deletion = await due.executeTakeFirst()
  if (!deletion || deletion.begun) return deletion !== undefined

  const obstacle = await obstacleToDeletion(db, deletion.provider_id)
  const asker = { id: deletion.provider_id ?? company.id }
  const source = { services: { ...services, db }, company: asker, actor: deletion.requested_by }
  if (obstacle) {
    await db.deleteFrom('company_deletions').execute()
    await audit(source, 'deletion_called_off', { name: company.name })
    await mailStaff(services, forCompany(db, asker.id), () => ({
      subject: msg('{company} was not deleted', { company: company.name }),
      paragraphs: [obstacle.reason],
    }))
    return false
  }
  await db.updateTable('company_deletions').set({ begun: true }).execute()
  return true
}

/** As a provider it leaves each customer, and as a customer it leaves each provider. */
async function endSupervisions(services: Services, company: Company): Promise<void> {
  const supervisions = acrossCompanies(services.db).selectFrom('supervisions')
  const customers = await supervisions
    .innerJoin('companies', 'companies.id', 'supervisions.company_id')
    .select(['id', 'name'])
    .where('manager_company_id', '=', company.id)
    .execute()
  for (const customer of customers) {
    await removeSupervision({ services, actor: company.name }, { provider: company, customer })
  }

  await services.hooks.customerLeaving(services, company.id)
  const providers = supervisions
    .select('manager_company_id as id')
    .where('company_id', '=', company.id)
  for (const provider of await providers.execute()) {
    await endSupervision(services, provider.id, company.id, (db) => {
      const source = { services: { ...services, db }, company: provider, actor: company.name }
      return audit(source, 'customer_deleted', { customer: company.name })
    })
    services.live.publish(provider.id, ['company'])
  }
}

/** Nobody signs in and no data arrives while the rest is removed. */
async function shut(services: Services, db: CompanyDb): Promise<void> {
  await db.deleteFrom('invitations').execute()
  await endSessions(services, { managerCompanyId: db.companyId })
  for (const { id } of await db.selectFrom('users').select('id').execute()) {
    await endSessions(services, { userId: id })
  }
  await db.deleteFrom('users').execute()
  await db.updateTable('collectors').set({ retired_at: services.clock.now() }).execute()
  await db.deleteFrom('gateway_addresses').execute()
  await db.deleteFrom('roaming_devices').execute()
  await services.use(gatewayDirectory).announce(db.companyId)
}

async function removeData(services: Services, db: CompanyDb, signal?: AbortSignal): Promise<void> {
  const { companyId } = db
  for (const { id } of await db.selectFrom('indicator_sources').select('id').execute()) {
    await removeIndicatorSource(services, companyId, id)
  }
  // The request itself goes with the company, so that a crash before then is recovered from.
  const tables = (await tablesInRemovalOrder(services.db)).filter(
    (table) => table !== 'company_deletions',
  )
  const removeSome = async (locked: CompanyDb): Promise<boolean> => {
    for (let table = tables[0]; table; tables.shift(), table = tables[0]) {
      if (await removeRows(locked, table, sql`true`)) return true
    }
    await locked.deleteFrom('companies').where('id', '=', companyId).execute()
    return false
  }
  await inSteps(() => withCompanyLock(services.bulkDb, companyId, removeSome), signal)
  await hastenRemoval(services.bulkDb, companyId)
}

/** Deletes a company whose deletion is due, in short transactions. It is safe to repeat. */
export function deleteCompany(
  services: Services,
  companyId: number,
  signal?: AbortSignal,
): Promise<void> {
  // The detectors' lock: they store nothing more, and two processes do not both delete.
  return withLongLock(services, 'judging', companyId, signal, async () => {
    const db = forCompany(services.db, companyId)
    const company = await db
      .selectFrom('companies')
      .select(['id', 'name'])
      .where('id', '=', companyId)
      .executeTakeFirst()
    if (
      !company ||
      !(await db.inTransaction((transaction) => begin(services, transaction, company)))
    )
      return
    await endSupervisions(services, company)
    await shut(services, db)
    await removeData(services, db, signal)
    services.log.info(`Company ${companyId} was deleted.`)
  })
}

export async function deleteDueCompanies(services: Services, signal?: AbortSignal): Promise<void> {
  const due = await acrossCompanies(services.db)
    .selectFrom('company_deletions')
    .select('company_id')
    .where('due_at', '<=', services.clock.now())
    .orderBy('due_at')
    .execute()
  for (const { company_id: id } of due) {
    if (signal?.aborted) return
    await deleteCompany(services, id, signal).catch((error: unknown) => {
      if (!signal?.aborted)
        services.log.error(`The deletion of company ${id} was cut short, and will go on`, error)
    })
  }
}
