import { jobQueue } from '../../platform/jobs/queue.ts'
import type { Start } from '../../platform/services/services.ts'
import { healthMailJob } from './health-mails.ts'

export const startAlerts: Start = (services) => services.use(jobQueue).work(healthMailJob)
