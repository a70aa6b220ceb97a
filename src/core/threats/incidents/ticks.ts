import { atom, computed, onMount, type ReadableAtom, type WritableAtom } from 'nanostores'
import type { Page, PagedList } from '../../runtime/loader/paged-list.ts'

export interface Row {
  id: string
  writable?: boolean
}

export interface Ticks {
  /** For a view to keep and give back, even before the rows have come. Act on `$selected`. */
  $ticked: WritableAtom<string[] | undefined>
  /** The ids that are ticked. Only an incident on show can be. */
  $selected: ReadableAtom<string[]>
  select(ids: string[]): void
}

export function isOnShow(id: string, page: Page<Row> | undefined): boolean {
  return Boolean(page?.items.some((row) => row.id === id && row.writable !== false))
}

/** A row that leaves the page loses its tick. */
export function createTicks(list: PagedList<Row>): Ticks {
  const $ticked = atom<string[] | undefined>(undefined)
  const select = (ids: string[]): void => $ticked.set(ids.length > 0 ? ids : undefined)
  const onShow = (ids: string[] | undefined, page: Page<Row> | undefined): string[] =>
    (ids ?? []).filter((id) => isOnShow(id, page))

  onMount($ticked, () =>
    list.$state.listen(({ data }, before) => {
      if (data ?? before?.data) select(onShow($ticked.get(), data))
    }),
  )
  const $selected = computed([$ticked, list.$state], (ids, { data }) => onShow(ids, data))
  return { $ticked, $selected, select }
}
