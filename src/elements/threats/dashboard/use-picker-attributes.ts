import { DEFAULT_PERIOD } from '../../../core/format/periods.ts'
import { useEmit, useHost } from '../../runtime/hooks.ts'
import type { DashboardEvents } from './definition.ts'
import { usePickers, type Picked } from './use-pickers.ts'

/** Keeps the `period` and `labels` attributes and the session's filter equal. */
export function usePickerAttributes(given: Picked): void {
  const host = useHost()
  const emit = useEmit<DashboardEvents>()
  usePickers(given, ({ period, labels }) => {
    if (period !== (host.getAttribute('period') || DEFAULT_PERIOD)) {
      host.setAttribute('period', period)
      emit('sonde-period-change', { period })
    }
    if (labels !== (host.getAttribute('labels') ?? '')) {
      host.setAttribute('labels', labels)
      emit('sonde-labels-change', { labels })
    }
  })
}
