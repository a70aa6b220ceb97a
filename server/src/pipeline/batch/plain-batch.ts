import { sql, type RawBuilder } from 'kysely'
import { MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import { prepared, withWrites, type Write } from '../../platform/database/prepared.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { inCompanyQueue } from '../../tenancy/companies/lock.ts'
import type { NormalisedBatch } from '../../traffic/batch/batch.ts'
import { partId } from './claim-batch.ts'

/** All that a plain batch writes. Each write happens only if `when` holds. */
export type PlainWrites = (db: CompanyDb, now: Date, when: RawBuilder<boolean>) => Write[]

export function isOnlyTraffic({ leases, skipped, rejectedBy }: NormalisedBatch): boolean {
  return !leases?.length && !skipped?.length && !rejectedBy?.length
}

/** By company. One that has labels is refused every time, and need not pay for asking. */
const refusedAt = (): Map<number, number> => new Map()

/**
 * Commits a small batch that brings nothing but traffic in one statement, which costs a third of a
 * transaction. Gives false, with nothing stored, if anything about it needs the transaction.
 */
export async function commitPlainBatch(
  services: Services,
  { companyId, collectorId, batchId, fingerprint }: NormalisedBatch,
  { epoch, now, writes }: { epoch: number; now: Date; writes: PlainWrites },
): Promise<boolean> {
  const refused = services.use(refusedAt)
  if (performance.now() - (refused.get(companyId) ?? -Infinity) < MINUTE) return false
  const db = forCompany(services.bulkDb, companyId)
  const claim = sql`
    select claim_plain_batch(
      ${companyId}, ${collectorId}, ${batchId ?? null},
      ${batchId === undefined ? null : partId(batchId, 0)}, ${fingerprint ?? null},
      ${epoch}, ${now}
    ) as claimed
  `
  const isClaimed = sql<boolean>`(select claimed from write_0)`
  const statement = withWrites(
    [claim, ...writes(db, now, isClaimed)],
    sql<{ claimed: boolean }>`table write_0`,
  )
  const [result] = await inCompanyQueue(db, companyId, () => prepared(db, statement))
  if (!result?.claimed) refused.set(companyId, performance.now())
  return result?.claimed ?? false
}
