import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { WITHDRAW_ALLOWED } from './jobs.ts'

/** For the incidents that the allow-list covers only in part. */
export async function queueWithdrawal(db: CompanyDb, services: Services): Promise<void> {
  const { companyId } = db
  await services.use(jobQueue).enqueue(db, WITHDRAW_ALLOWED, { companyId }, { companyId })
}
