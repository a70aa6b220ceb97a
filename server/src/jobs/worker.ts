import { setMaxListeners } from 'node:events'
import type { Services } from '../services.ts'
import { attemptJob } from './attempt.ts'
import { claimJobs } from './claims.ts'
import type { JobKind } from './kind.ts'

const POLL_MS = 1000
const STOP_GRACE_MS = 3000

export interface Worker {
  /** Looks for due jobs now, rather than at the next poll. */
  wake(): void
  /** Jobs that do not finish in a few seconds are aborted and put back. */
  stop(): Promise<void>
}

/** Runs the jobs of one kind in this process. */
export function startWorker(services: Services, kind: JobKind<unknown>): Worker {
  const running = new Set<Promise<void>>()
  const stopping = new AbortController()
  setMaxListeners(kind.concurrency, stopping.signal)
  let claiming: Promise<void> | undefined
  let wokenMeanwhile = false
  let isStopped = false
  let isFailing = false

  /** Once for each outage of the database, not at every poll. */
  function report(error: unknown): void {
    if (!isFailing) services.log.error(`The ${kind.name} queue could not be worked`, error)
    isFailing = true
  }

  async function fillPlaces(): Promise<void> {
    const jobs = await claimJobs(services, kind, kind.concurrency - running.size)
    isFailing = false
    for (const job of jobs) {
      const attempt = attemptJob(services, kind, job, stopping.signal)
        .catch(report)
        .finally(() => {
          running.delete(attempt)
          wake()
        })
      running.add(attempt)
    }
  }

  function wake(): void {
    if (isStopped || running.size >= kind.concurrency) return
    wokenMeanwhile = claiming !== undefined
    claiming ??= fillPlaces()
      .catch(report)
      .finally(() => {
        claiming = undefined
        if (wokenMeanwhile) wake()
      })
  }

  const poll = setInterval(wake, POLL_MS).unref()
  return {
    wake,
    async stop() {
      isStopped = true
      clearInterval(poll)
      const grace = setTimeout(() => stopping.abort(), STOP_GRACE_MS)
      await claiming
      await Promise.all(running)
      clearTimeout(grace)
    },
  }
}
