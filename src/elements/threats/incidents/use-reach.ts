import { useStore } from '@nanostores/react'
import { useEffect, useMemo } from 'react'
import type { PagedList } from '../../../core/runtime/loader/paged-list.ts'
import { isOnShow, type Row } from '../../../core/threats/incidents/ticks.ts'

/**
 * Of the rows that a dialog was opened for, those on show when it appears: it may have been kept
 * through a reload or Back. Undefined until the list has come. With none left, it calls `close`.
 */
export function useReach<Chosen extends Row>(
  list: PagedList<Row>,
  chosen: Chosen[] | undefined,
  close: () => void,
): Chosen[] | undefined {
  const isLoaded = useStore(list.$state).status === 'success'
  const reached = useMemo(
    () => (isLoaded ? chosen?.filter(({ id }) => isOnShow(id, list.$state.get().data)) : undefined),
    [list, chosen, isLoaded],
  )
  const isEmpty = reached?.length === 0
  useEffect(() => {
    if (isEmpty) close()
  })
  return isEmpty ? undefined : reached
}
