import { atom, onMount, type ReadableAtom, type WritableAtom } from 'nanostores'
import {
  exportEvents,
  searchEvents,
  type EventOrder,
  type EventPage,
  type FoundEvent,
} from '../../../contract/api/search.ts'
import type { Period } from '../../format/periods.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'
import type { Selection } from '../dashboard/filter.ts'
import type { SearchFilter } from './filter.ts'
import { createSearchSelection, momentOf, queryOf } from './selection.ts'

export interface EventList extends Loader<EventPage> {
  $selection: ReadableAtom<Selection>
  /** Undefined on the first page. */
  $cursor: WritableAtom<string | undefined>
  order: EventOrder
  /** Takes a page's `next` or `previous`. */
  turnTo(cursor: string): void
  /** Every matching event. Rejects with an `ApiError`. */
  exportCsv(): Promise<{ fileName: string; csv: string }>
}

/** Around a moment, events are read as they happened. */
export function orderOf({ order, at }: SearchFilter): EventOrder {
  if (order === 'oldest' || order === 'newest') return order
  return at ? 'oldest' : 'newest'
}

/** The events of that moment, or else the closest one if the moment lies on this page. */
export function markedEvents({ events, previous, next }: EventPage, at: number): FoundEvent[] {
  const gaps = events.map(({ time }) => Date.parse(time) - at)
  const exact = events.filter((_, index) => gaps[index] === 0)
  if (exact.length > 0) return exact
  const distances = gaps.map(Math.abs)
  const closest = distances.indexOf(Math.min(...distances))
  const isBetween = gaps.some((gap) => gap < 0) && gaps.some((gap) => gap > 0)
  const isAtAnEnd = (closest === 0 && !previous) || (closest === events.length - 1 && !next)
  return isBetween || isAtAnEnd ? events.slice(closest, closest + 1) : []
}

export function createEventList(
  session: Session,
  filter: SearchFilter,
  period?: Period,
): EventList {
  const $selection = createSearchSelection(session, filter, period)
  const $cursor = atom<string | undefined>(undefined)
  const order = orderOf(filter)

  onMount($cursor, () => {
    const stops = [
      $selection.listen(() => $cursor.set(undefined)),
      session.$company.listen((company, before) => {
        if (company?.uuid !== before?.uuid) $cursor.set(undefined)
      }),
    ]
    return () => stops.forEach((stop) => stop())
  })

  const loader = createLoader(session, {
    inputs: [$cursor, $selection],
    async load({ call, signal }, cursor, selection) {
      const page = await call(searchEvents, {
        query: { ...queryOf(filter, selection), order, cursor, around: momentOf(filter) },
      })
      // The events beyond the cursor have been erased, and an empty page has no way back.
      if (page.events.length === 0 && !signal.aborted) $cursor.set(undefined)
      return page
    },
  })

  return {
    ...loader,
    $selection,
    $cursor,
    order,
    turnTo: (cursor) => $cursor.set(cursor),
    async exportCsv() {
      const query = { ...queryOf(filter, $selection.get()), order }
      let text = ''
      await session.call(exportEvents, { query, onResponse: ({ body }) => (text = String(body)) })
      // Reading it as text dropped the mark by which a spreadsheet knows UTF-8.
      return { fileName: 'events.csv', csv: `\uFEFF${text}` }
    },
  }
}
