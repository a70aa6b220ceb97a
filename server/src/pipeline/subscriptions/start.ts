import { MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services, Start } from '../../platform/services/services.ts'
import { withLongLock } from '../../tenancy/companies/long-lock.ts'
import { SUBSCRIPTIONS_CHANNEL } from '../../tenancy/marketplace/check-soon.ts'
import { isListingDescribed } from '../../tenancy/marketplace/settings.ts'
import { checkSubscription } from './check.ts'
import { licenceEvents } from './licence-events.ts'

/** A link is announced before it commits, so the pauses after one start short and grow. */
const FIRST_PAUSE_MS = 250
const PAUSE_MS = MINUTE

/** Reads AWS's events and checks the subscriptions that are due. False if there are none to watch. */
export async function tendSubscriptions(
  services: Services,
  stopping: AbortSignal,
): Promise<boolean> {
  const { db, clock, log } = services
  const watched = acrossCompanies(db)
    .selectFrom('cloud_accounts')
    .select(['company_id', 'license_arn'])
    .where('check_at', 'is not', null)
  if (!(await watched.limit(1).executeTakeFirst())) return false

  const readEvents = await services.use(licenceEvents)
  await readEvents(stopping).catch((error: unknown) => {
    if (!stopping.aborted) log.warn(`SONDE_AWS_QUEUE_URL could not be read: ${String(error)}`)
  })
  const due = await watched
    .where('check_at', '<=', clock.now())
    .orderBy('check_at')
    .orderBy('linked_at')
    .execute()
  for (const subscription of due) {
    if (stopping.aborted) break
    await withLongLock(services, 'subscriptions', subscription.company_id, stopping, () =>
      checkSubscription(services, subscription, stopping),
    ).catch((error: unknown) => log.error(`Checking ${subscription.license_arn} failed`, error))
  }
  return true
}

/** One timer for the server, and none while no subscription is watched. */
export const startSubscriptions: Start = (services) => {
  if (!isListingDescribed(services.settings)) return
  const stopping = new AbortController()
  let pause = PAUSE_MS
  let timer: NodeJS.Timeout | undefined
  let running: Promise<void> | undefined

  function wait(): void {
    clearTimeout(timer)
    if (stopping.signal.aborted) return
    timer = setTimeout(() => void (running = run()), pause).unref()
  }

  async function run(): Promise<void> {
    pause = Math.min(pause * 4, PAUSE_MS)
    const isWatching = await tendSubscriptions(services, stopping.signal).catch(
      (error: unknown) => {
        services.log.error('Checking marketplace subscriptions failed', error)
        return true
      },
    )
    running = undefined
    if (isWatching || pause < PAUSE_MS) wait()
  }

  function wake(): void {
    const isImminent = pause === FIRST_PAUSE_MS
    pause = FIRST_PAUSE_MS
    if (!running && !isImminent) wait()
  }

  const unsubscribe = services.bus.subscribe(SUBSCRIPTIONS_CHANNEL, wake, wake)
  running = run()
  return async () => {
    unsubscribe()
    stopping.abort()
    clearTimeout(timer)
    await running
  }
}
