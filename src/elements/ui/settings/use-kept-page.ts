import { useLayoutEffect } from 'react'
import type { PagedList, PageQuery } from '../../../core/runtime/loader/paged-list.ts'
import { useNote } from '../../runtime/kept.ts'

/**
 * Has a list's page and page size outlast a reload and Back. Without a name it does nothing.
 * Call it where it stays mounted while the list loads, and after the list's filters are restored.
 */
export function useKeptPage(list: PagedList<unknown>, name: string | undefined): void {
  const note = useNote<PageQuery>(name && `page ${name}`)
  useLayoutEffect(() => {
    const kept = note.read()
    if (kept) {
      if (kept.items !== list.$query.get().items) list.setPageSize(kept.items)
      list.setPage(kept.page)
    }
    return list.$query.listen((query) => note.write(query))
  }, [list, note])
}
