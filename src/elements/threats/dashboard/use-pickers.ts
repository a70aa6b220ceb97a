import { useLayoutEffect, useRef } from 'react'
import { DEFAULT_PERIOD } from '../../../core/format/periods.ts'
import { createFilter } from '../../../core/threats/dashboard/filter.ts'
import { useSession } from '../../runtime/hooks.ts'

/** The session's period and labels as text. Given empty, each stands for its default. */
export interface Picked {
  period: string
  labels: string
}

/**
 * Keeps the session's period and labels equal to those that a host gives, whichever changes.
 * `onChange` gets the session's whenever they differ, so that the host can put them in its URL.
 */
export function usePickers(given: Picked, onChange: (picked: Picked) => void): void {
  const { $period, $labels } = useSession().shared(createFilter)
  const { period, labels } = given
  const known = useRef<Picked>({ period: '', labels: '' })
  const isApplying = useRef(false)
  const latest = useRef(onChange)
  useLayoutEffect(() => void (latest.current = onChange))

  // What the host has never given is left as the session has it.
  useLayoutEffect(() => {
    const before = known.current
    known.current = { period, labels }
    isApplying.current = true
    if (period !== before.period) $period.set(period || DEFAULT_PERIOD)
    if (labels !== before.labels && labels !== $labels.get().join()) {
      $labels.set(labels.split(',').filter(Boolean))
    }
    isApplying.current = false
  }, [$period, $labels, period, labels])

  useLayoutEffect(() => {
    function report(): void {
      const now = { period: $period.get(), labels: $labels.get().join() }
      const isKnown =
        now.period === (known.current.period || DEFAULT_PERIOD) &&
        now.labels === known.current.labels
      if (isApplying.current || isKnown) return
      known.current = now
      latest.current(now)
    }
    report()
    const stops = [$period.listen(report), $labels.listen(report)]
    return () => stops.forEach((stop) => stop())
  }, [$period, $labels])
}
