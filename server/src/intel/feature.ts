import type { Feature } from '../feature.ts'
import { jobQueue } from '../jobs/queue.ts'
import { pastJob } from './past-job.ts'

export const feature: Feature = {
  start: (services) => services.use(jobQueue).work(pastJob),
}
