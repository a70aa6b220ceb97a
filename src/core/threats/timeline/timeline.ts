import { atom, computed, onMount, type ReadableAtom, type WritableAtom } from 'nanostores'
import { createSelection, isoRange, requireRange } from '../dashboard/filter.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { TimeRange } from '../../../contract/rules/buckets.ts'
import type { Period } from '../../format/periods.ts'
import type { Session } from '../../runtime/session/types.ts'
import { getActivity } from '../../../contract/api/activity.ts'
import { toggled, type Dataset } from './datasets.ts'
import { toSeries, type Series } from './series.ts'
import { incidentsPath } from './spans.ts'

export interface Timeline extends Loader<Series> {
  $hidden: WritableAtom<readonly Dataset[]>
  /** Changes with the period and the company. */
  $subject: ReadableAtom<string>
  /** The part of the period on show, if not all of it. Another period or company ends it. */
  $zoom: WritableAtom<TimeRange | undefined>
  toggle(dataset: Dataset): void
  /** Without a range, goes back to the whole period. */
  zoom(range?: TimeRange): void
  /** Where the incidents of a range are listed, for the datasets and labels on show. */
  pathTo(range: TimeRange): string
}

/** Without a period of its own, it follows the session's filter. */
export function createTimeline(session: Session, period?: Period): Timeline {
  const $hidden = atom<readonly Dataset[]>([])
  const $zoom = atom<TimeRange | undefined>(undefined)
  const $selection = createSelection(session, period)
  const $subject = computed([$selection, session.$company], (selection, company) =>
    [selection.period, selection.timeZone, company?.uuid].join(),
  )
  onMount($zoom, () => $subject.listen(() => $zoom.set(undefined)))

  const loader = createLoader(session, {
    inputs: [$selection, $zoom],
    // The allow-list changes the bars by closing incidents.
    topics: ['activity', 'incidents'],
    async load({ call }, selection, zoom) {
      const range = zoom ?? requireRange(selection)
      const body = { ...isoRange(range), timezone: selection.timeZone, labels: selection.labels }
      const { activity } = await call(getActivity, { body })
      return toSeries(activity, range, selection.timeZone)
    },
  })
  return {
    ...loader,
    $hidden,
    $subject,
    $zoom,
    toggle: (dataset) => $hidden.set(toggled($hidden.get(), dataset)),
    zoom: (range) => $zoom.set(range),
    pathTo: (range) => incidentsPath(range, $hidden.get(), $selection.get().labels),
  }
}
