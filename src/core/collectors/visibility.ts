import { onMount } from 'nanostores'
import { getVisibility, type Visibility } from '../../contract/api/visibility.ts'
import { MINUTE } from '../../contract/rules/wall-clock.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'

/** Traffic leaves the last 24 hours with no change to announce it. */
const RELOAD_EVERY = 10 * MINUTE

/** What the data now arriving can show. */
export function createVisibility(session: Session): Loader<Visibility> {
  const loader = createLoader(session, {
    topics: ['collectors', 'uploads', 'intel', 'incidents'],
    load: ({ call }) => call(getVisibility),
  })
  onMount(loader.$state, () => {
    let cancel: () => void
    function wait(): void {
      cancel = session.environment.clock.after(RELOAD_EVERY, () => {
        loader.reload()
        wait()
      })
    }
    wait()
    return () => cancel()
  })
  return loader
}
