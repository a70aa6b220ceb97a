import { sql } from 'kysely'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { storeSignal, type Recording } from '../findings/store-signal.ts'
import { judge, type ScoredSignal } from '../judge/judge.ts'
import type { Period } from '../judge/windows.ts'
import { applyDecisions } from '../leads/decisions.ts'
import { storeLeads } from '../leads/store.ts'
import type { Window } from '../signals/detector.ts'
import { withOrigins } from './lead-origins.ts'
import { readWindow } from './read-window.ts'
import type { Scope } from './scope.ts'
import { Scores } from './scores.ts'
import { withdrawOutweighed, type Cutoff } from './withdraw-outweighed.ts'

export interface Verdict {
  incidents: ScoredSignal[]
  /** How many were added to those. */
  contacts: number
}

/** A window's signals, after what people have dismissed and promoted. `scores` gains the dismissed too. */
export async function decide(
  services: Services,
  { companyId }: Scope,
  window: Window,
  scores?: Scores,
): Promise<ScoredSignal[]> {
  const signals = await judge(window)
  const decided = await applyDecisions(forCompany(services.bulkDb, companyId), signals)
  scores?.add([...signals, ...decided])
  return decided
}

/** The events that are left out have still given addresses their names. */
function cutOff(window: Window, cutoffs: readonly Cutoff[]): Window {
  if (cutoffs.length === 0) return window
  const machines = cutoffs.map(({ machineId }) => machineId)
  const times = cutoffs.map(({ last }) => last.toISOString())
  const traffic = sql`(
    select * from ${window.traffic} anti join (
      select unnest(${machines}) as cut_machine, epoch_ms(unnest(${times})::timestamp) as cut_time
    ) on machine_id::varchar = cut_machine and time > cut_time
  )`
  return { ...window, traffic }
}

/** Judges a window, and stores nothing. */
export async function scoreWindow(
  services: Services,
  scope: Scope,
  period: Period,
  stopping?: AbortSignal,
  cutoffs: readonly Cutoff[] = [],
): Promise<Scores> {
  const scores = new Scores()
  async function add(window: Window): Promise<void> {
    await decide(services, scope, cutOff(window, cutoffs), scores)
  }
  await readWindow(services, scope, period, add, stopping)
  return scores
}

/** Runs the detectors over a window, and stores its findings and leads. Safe to repeat. */
export async function judgeWindow(
  services: Services,
  scope: Scope,
  period: Period,
  { stopping, ...recording }: Recording & { stopping?: AbortSignal } = {},
): Promise<Verdict> {
  const { companyId } = scope
  const verdict: Verdict = { incidents: [], contacts: 0 }
  const scores = new Scores()
  async function store(window: Window): Promise<void> {
    const signals = await decide(services, scope, window, scores)
    if (signals.length === 0) return
    for (const signal of signals.filter(({ isIncident }) => isIncident)) {
      verdict.incidents.push(signal)
      verdict.contacts += await storeSignal(services, companyId, window, signal, recording)
    }
    const leads = await withOrigins(window, signals)
    await withCompanyLock(services.bulkDb, companyId, (db) => storeLeads(db, leads))
    services.live.publish(companyId, ['incidents'])
  }
  await readWindow(services, scope, period, store, stopping)
  const hasWithdrawn = await withdrawOutweighed(
    services,
    scope,
    { ...period, scores },
    (other, cutoffs) => scoreWindow(services, scope, other, stopping, cutoffs),
  )
  // Another signal may rest on the events that those findings stood for.
  if (hasWithdrawn && verdict.incidents.length > 0) {
    verdict.incidents = []
    await readWindow(services, scope, period, store, stopping)
  }
  return verdict
}
