import { exceptedFindingsJob } from '../../pipeline/erasure/excepted-findings.ts'
import {
  privateFindingsJob,
  queuePrivateFindingChecks,
} from '../../pipeline/erasure/private-findings.ts'
import { pastJob } from '../../pipeline/past/past-job.ts'
import { withdrawAllowedJob } from '../../pipeline/past/withdraw-allowed.ts'
import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Start } from '../../platform/services/services.ts'

export const startIndicators: Start = async (services) => {
  await queuePrivateFindingChecks(services)
  const stops = [
    services.use(jobQueue).work(pastJob),
    services.use(jobQueue).work(withdrawAllowedJob),
    services.use(jobQueue).work(exceptedFindingsJob),
    services.use(jobQueue).work(privateFindingsJob),
  ]
  return async () => {
    for (const stop of stops) await stop()
  }
}
