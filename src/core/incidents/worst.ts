import { createSelection, isoRange, requireRange } from '../dashboard/filter.ts'
import { createLoader, type Loader } from '../loader/loader.ts'
import type { Session } from '../session/types.ts'
import { listIncidents, type Incident } from '../wire/incidents.ts'
import { writeFilter } from './filter.ts'

export const WORST_COUNT = 5

interface WorstIncidents {
  incidents: Incident[]
  total: number
  /** The portal path that lists them all. */
  path: string
}

/** The most severe open incidents of the session's period and labels. */
export function createWorstIncidents(session: Session): Loader<WorstIncidents> {
  return createLoader(session, {
    inputs: [createSelection(session)],
    topics: ['incidents', 'labels', 'company'],
    async load({ call }, selection) {
      const { labels } = selection
      const range = isoRange(requireRange(selection))
      const [{ count }, incidents] = await call(listIncidents, {
        body: { ...range, labels, states: ['open'], order: 'severity', items: WORST_COUNT },
      })
      const filter = writeFilter({ state: 'open', ...range, labels: labels.join() })
      return { incidents, total: count, path: `/incidents?${filter}` }
    },
  })
}
