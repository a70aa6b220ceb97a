import { jobQueue } from '../../platform/jobs/queue.ts'
import { repeat } from '../../platform/jobs/repeat.ts'
import type { Start } from '../../platform/services/services.ts'
import { followJob, queueInheritanceChanges, spreadJob } from './follow.ts'

/** One look for the whole server, as often as a job queue's. */
const POLL_MS = 1000

export const startPolicy: Start = (services) => {
  let isFailing = false

  /** An outage of the database is logged once, not at every look. */
  async function look(): Promise<void> {
    try {
      await queueInheritanceChanges(services)
      isFailing = false
    } catch (error) {
      if (isFailing) return
      isFailing = true
      throw error
    }
  }

  const stops = [
    repeat(services.log, 'Following changes of supervision', POLL_MS, look),
    services.use(jobQueue).work(spreadJob),
    services.use(jobQueue).work(followJob),
  ]
  return async () => {
    for (const stop of stops) await stop()
  }
}
