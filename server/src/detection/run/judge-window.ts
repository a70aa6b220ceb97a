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
import { withdrawOutweighed } from './withdraw-outweighed.ts'

export interface Verdict {
  incidents: ScoredSignal[]
  /** How many were added to those. */
  contacts: number
}

/** A window's signals, after what people have dismissed and promoted. */
export async function decide(
  services: Services,
  { companyId }: Scope,
  window: Window,
): Promise<ScoredSignal[]> {
  const signals = await judge(window)
  return signals.length > 0 ? applyDecisions(forCompany(services.bulkDb, companyId), signals) : []
}

/** Judges a window, and stores nothing. */
export async function scoreWindow(
  services: Services,
  scope: Scope,
  period: Period,
  stopping?: AbortSignal,
): Promise<Scores> {
  const scores = new Scores()
  const add = async (window: Window): Promise<void> =>
    scores.add(await decide(services, scope, window))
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
    const signals = await decide(services, scope, window)
    scores.add(signals)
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
  const hasWithdrawn = await withdrawOutweighed(services, scope, { ...period, scores }, (other) =>
    scoreWindow(services, scope, other, stopping),
  )
  // Another signal may rest on the events that those findings stood for.
  if (hasWithdrawn && verdict.incidents.length > 0) {
    verdict.incidents = []
    await readWindow(services, scope, period, store, stopping)
  }
  return verdict
}
