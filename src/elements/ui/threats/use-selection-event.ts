import { useEffect, useRef } from 'react'
import type { CommonEvents } from '../../runtime/events.ts'
import { useEmit } from '../../runtime/hooks.ts'

/** Tells the host whenever the ticked incidents are others than before. */
export function useSelectionEvent(
  incidents: CommonEvents['sonde-incident-select']['incidents'],
): void {
  const emit = useEmit()
  const told = useRef('')
  useEffect(() => {
    const ids = incidents.map(({ id }) => id).join()
    if (ids === told.current) return
    told.current = ids
    emit('sonde-incident-select', { incidents })
  })
}
