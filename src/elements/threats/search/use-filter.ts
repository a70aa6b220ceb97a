import { useState } from 'react'
import { DEFAULT_PERIOD } from '../../../core/format/periods.ts'
import { readSearchFilter, writeSearchFilter } from '../../../core/threats/search/filter.ts'
import { useEmit, useHost } from '../../runtime/hooks.ts'
import { usePickers, type Picked } from '../dashboard/use-pickers.ts'
import type { SearchEvents } from './definition.ts'

/**
 * The search that came last, from the host or from the user. The host's filter also holds what the
 * pickers say, so that a reload or a link finds the same events.
 */
export function useFilter(given: string): [string, (search: string) => void] {
  const host = useHost()
  const emit = useEmit<SearchEvents>()
  const [state, setState] = useState({ given, filter: given })
  if (state.given !== given) setState({ given, filter: given })
  const query = new URLSearchParams(state.filter)
  const search = writeSearchFilter(readSearchFilter(state.filter))
  const picked = { period: query.get('period') ?? '', labels: query.get('chosen_labels') ?? '' }

  function change(next: string, { period, labels }: Picked): void {
    const written = new URLSearchParams(next)
    if (period && period !== DEFAULT_PERIOD) written.set('period', period)
    if (labels) written.set('chosen_labels', labels)
    const filter = written.toString()
    setState({ given, filter })
    // In a drill-down's dialog the host is another tag, whose filter this is not.
    if (host.localName !== 'sonde-search') return
    host.setAttribute('filter', filter)
    emit('sonde-filter-change', { filter })
  }

  usePickers(picked, (now) => change(search, now))
  return [search, (next) => change(next, picked)]
}
