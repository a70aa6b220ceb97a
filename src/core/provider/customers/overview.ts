import { atom, onMount, type WritableAtom } from 'nanostores'
import type { GapKind } from '../../../contract/api/coverage.ts'
import type { Loader } from '../../runtime/loader/loader.ts'
import { createNow } from '../../runtime/loader/now.ts'
import type { Session } from '../../runtime/session/types.ts'
import {
  getCustomerHealth,
  getCustomerOverview,
  type CustomerHealth,
  type CustomersShown,
  type CustomerStanding,
} from '../../../contract/api/customer-overview.ts'
import { DEFAULT_PAGE_SIZE } from '../../../contract/api/paging.ts'
import { createDirectory, type CustomerDirectory } from './directory.ts'

interface CustomerOverview extends CustomerDirectory<CustomerStanding> {
  $show: WritableAtom<CustomersShown>
}

/** A manager's customers, worst first. */
export function createCustomerOverview(session: Session): CustomerOverview {
  const $show = atom<CustomersShown>('all')
  const directory = createDirectory(
    session,
    DEFAULT_PAGE_SIZE,
    ({ call }, query) => call(getCustomerOverview, { query: { ...query, show: $show.get() } }),
    [$show],
  )
  reloadEachMinute(session, directory.list)
  return { ...directory, $show }
}

export type HealthShown = 'all' | 'collectors' | 'feeds'

const KINDS_SHOWN: Record<HealthShown, GapKind[] | undefined> = {
  all: undefined,
  collectors: ['no_recent_data', 'silent_collectors', 'dropped_events', 'rejecting_collectors'],
  feeds: ['no_indicators', 'unloaded_feeds', 'stale_feeds'],
}

interface HealthList extends CustomerDirectory<CustomerHealth> {
  $show: WritableAtom<HealthShown>
}

/** The customers at which something goes unchecked. */
export function createCustomerHealth(session: Session): HealthList {
  const $show = atom<HealthShown>('all')
  const directory = createDirectory(
    session,
    DEFAULT_PAGE_SIZE,
    ({ call }, query) =>
      call(getCustomerHealth, { query: { ...query, kinds: KINDS_SHOWN[$show.get()] } }),
    [$show],
  )
  reloadEachMinute(session, directory.list)
  return { ...directory, $show }
}

/** A collector falls silent and a feed goes stale with nothing but time passing. */
function reloadEachMinute(session: Session, list: Loader<unknown>): void {
  onMount(list.$state, () => session.shared(createNow).listen(() => list.reload()))
}
