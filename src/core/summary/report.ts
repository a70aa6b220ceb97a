import { createSelection, isoRange, requireRange } from '../dashboard/filter.ts'
import { createLoader, type Loader } from '../loader/loader.ts'
import type { TimeRange } from '../rules/buckets.ts'
import { INCIDENT_STATES } from '../rules/incidents.ts'
import type { Period } from '../rules/periods.ts'
import type { Session } from '../session/types.ts'
import { getSummary, type Summary } from '../wire/summary.ts'

/** The figures, with the selection that they were counted for. */
export interface Report extends Summary {
  range: TimeRange
  labels: readonly string[]
}

function load(session: Session, ownPeriod?: Period): Loader<Report> {
  return createLoader(session, {
    inputs: [createSelection(session, ownPeriod)],
    topics: ['activity', 'incidents', 'labels', 'company'],
    async load({ call }, selection) {
      const range = requireRange(selection)
      const labels = [...selection.labels]
      return {
        ...(await call(getSummary, { body: { ...isoRange(range), labels } })),
        range,
        labels,
      }
    },
  })
}

/** Panels without a period of their own share one loader. */
export function createReport(session: Session, ownPeriod?: Period): Loader<Report> {
  return ownPeriod ? load(session, ownPeriod) : session.shared(load)
}

type Narrowing = Partial<Record<'state' | 'type' | 'severity' | 'client' | 'from' | 'to', string>>

/** The path of the incidents behind a figure. An empty value lifts that filter. */
export function incidentsPath({ range, labels }: Report, narrowing: Narrowing = {}): string {
  const filter = {
    state: INCIDENT_STATES.join(),
    ...isoRange(range),
    labels: labels.join(),
    ...narrowing,
  }
  const pairs = Object.entries(filter).filter(([, value]) => value)
  return `/incidents?${new URLSearchParams(pairs).toString()}`
}
