import { boolean } from 'superstruct'
import { isVisiting } from '../../runtime/forms/permissions.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import { wallClock } from '../../../contract/rules/wall-clock.ts'
import type { Session } from '../../runtime/session/types.ts'
import { getTraffic } from '../../../contract/api/activity.ts'
import { listAppliances } from '../../../contract/api/appliances.ts'
import { listGateways } from '../../../contract/api/gateways.ts'
import { createWizardNotes } from './notes.ts'

const WEEK_MS = 7 * 24 * 60 * 60 * 1000

/** Whether to ask the questions, and if not, why. */
export type FirstRun = 'ask' | 'not-offered' | 'already-collecting'

/** The same time of day, which is an hour off where the clocks have changed since. */
function weekBefore(now: number, timeZone: string): number {
  const { wallTime } = wallClock(timeZone)
  const roughly = now - WEEK_MS
  return roughly + (wallTime(now) - wallTime(roughly) - WEEK_MS)
}

const STEPPED_BACK = 'stepped back'

/** The collector that someone has stepped back from does not end their tutorial, as others do. */
export function noteStepBack(session: Session, hasSteppedBack: boolean): void {
  session.shared(createWizardNotes).write(STEPPED_BACK, hasSteppedBack)
}

export function createFirstRunCheck(session: Session): Loader<FirstRun> {
  return createLoader(session, {
    async load({ call }): Promise<FirstRun> {
      const user = session.$user.get()
      if (!user?.show_tutorial || isVisiting(session)) return 'not-offered'
      if (session.shared(createWizardNotes).read(STEPPED_BACK, boolean())) return 'ask'

      const now = session.environment.clock.now()
      const from = weekBefore(now, session.$company.get()?.time_zone ?? user.timezone)
      const [[, gateways], [, appliances], { totals }] = await Promise.all([
        call(listGateways, { query: { page: 1, size: 1 } }),
        call(listAppliances, { query: { page: 1, items: 1 } }),
        call(getTraffic, {
          body: { from: new Date(from).toISOString(), to: new Date(now).toISOString() },
        }),
      ])
      return gateways.length + appliances.length + totals.All > 0 ? 'already-collecting' : 'ask'
    },
  })
}
