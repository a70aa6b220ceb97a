import { atom, type ReadableAtom } from 'nanostores'
import { createSelection, isoRange, requireRange } from '../dashboard/filter.ts'
import { createLoader, type Loader } from '../loader/loader.ts'
import type { Period } from '../rules/periods.ts'
import type { Session } from '../session/types.ts'
import { getActivity } from '../wire/activity.ts'
import { toggled, type Dataset } from './datasets.ts'
import { toSeries, type Series } from './series.ts'

export interface Timeline extends Loader<Series> {
  $hidden: ReadableAtom<readonly Dataset[]>
  toggle(dataset: Dataset): void
}

/** Without a period of its own, it follows the session's filter. */
export function createTimeline(session: Session, period?: Period): Timeline {
  const $hidden = atom<readonly Dataset[]>([])
  const loader = createLoader(session, {
    inputs: [createSelection(session, period)],
    topics: ['activity'],
    async load({ call }, selection) {
      const range = requireRange(selection)
      const body = { ...isoRange(range), timezone: selection.timeZone, labels: [] }
      const { activity } = await call(getActivity, { body })
      return toSeries(activity, range, selection.timeZone)
    },
  })
  return { ...loader, $hidden, toggle: (dataset) => $hidden.set(toggled($hidden.get(), dataset)) }
}
