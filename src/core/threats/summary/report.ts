import { onMount } from 'nanostores'
import { getSummary, type Summary } from '../../../contract/api/summary.ts'
import { hasGap } from '../../../contract/guidance/coverage.ts'
import type { TimeRange } from '../../../contract/rules/buckets.ts'
import { INCIDENT_STATES } from '../../../contract/rules/incidents.ts'
import { CONTACT_TYPES } from '../../../contract/rules/threats.ts'
import { MINUTE } from '../../../contract/rules/wall-clock.ts'
import type { Period } from '../../format/periods.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'
import { createSelection, isoRange, requireRange } from '../dashboard/filter.ts'
import type { IncidentFilter } from '../incidents/filter.ts'

/** The figures, with the selection that they were counted for. */
export interface Report extends Summary {
  range: TimeRange
  labels: readonly string[]
}

const RECHECK_MS = 5 * MINUTE
const RECHECK_WHILE_MATCHING_MS = 3000

function load(session: Session, ownPeriod?: Period): Loader<Report> {
  const loader = createLoader(session, {
    inputs: [createSelection(session, ownPeriod)],
    topics: [
      'activity',
      'incidents',
      'labels',
      'company',
      'collectors',
      'intel',
      'spambox',
      'uploads',
    ],
    async load({ call, signal }, selection): Promise<Report> {
      const range = requireRange(selection)
      const labels = [...selection.labels]
      const summary = await call(getSummary, { body: { ...isoRange(range), labels } })
      // Nothing announces that a list has expired, traffic has stopped or a job has ended.
      const isMatching = hasGap(summary.coverage, 'matching_past')
      if (!signal.aborted) recheckAfter(isMatching ? RECHECK_WHILE_MATCHING_MS : RECHECK_MS)
      return { ...summary, range, labels }
    },
  })

  let cancelRecheck: (() => void) | undefined
  function recheckAfter(delay: number): void {
    cancelRecheck?.()
    cancelRecheck = session.environment.clock.after(delay, loader.reload)
  }
  onMount(loader.$state, () => () => cancelRecheck?.())
  return loader
}

/** Panels without a period of their own share one loader. */
export function createReport(session: Session, ownPeriod?: Period): Loader<Report> {
  return ownPeriod ? load(session, ownPeriod) : session.shared(load)
}

type Narrowing = Partial<IncidentFilter>

function pathOf(page: string, filter: Record<string, string>): string {
  const pairs = Object.entries(filter).filter(([, value]) => value)
  return `${page}?${new URLSearchParams(pairs).toString()}`
}

/** The path of the incidents behind a figure. An empty value lifts that filter. */
export function incidentsPath({ range, labels }: Report, narrowing: Narrowing = {}): string {
  return pathOf('/incidents', {
    state: INCIDENT_STATES.join(),
    ...isoRange(range),
    labels: labels.join(),
    ...narrowing,
  })
}

/** The path of the open incidents of any date. */
export function openIncidentsPath(report: Report, narrowing: Narrowing = {}): string {
  return incidentsPath(report, { state: 'open', from: '', to: '', ...narrowing })
}

export function outsidePeriodPath(report: Report): string {
  return incidentsPath(report, { state: 'open', range_of: 'no_contact' })
}

export function outsideLabelsPath(report: Report): string {
  return openIncidentsPath(report, { labels: '', without_labels: report.labels.join() })
}

/** Sign-ins and reported mail make incidents too, but no contacts. */
export function contactsPath(report: Report): string {
  return incidentsPath(report, { type: CONTACT_TYPES.join() })
}

export function affectedMachinesPath({ range, labels }: Report): string {
  return pathOf('/machines', { ...isoRange(range), labels: labels.join() })
}

/** The path of the machines that have an open incident. */
export function openMachinesPath({ labels }: Report): string {
  return pathOf('/machines', { incidents: 'open', labels: labels.join() })
}
