import { sql } from 'kysely'
import { DETECTORS } from '../detectors/detectors.ts'
import type { Detector, Window } from '../signals/detector.ts'
import { INCIDENT_SCORE, LEAD_SCORE, scoreOf, type Signal } from '../signals/signal.ts'
import { addUp } from './add-up.ts'

export interface ScoredSignal extends Signal {
  score: number
  isIncident: boolean
}

/** Runs the detectors, and gives the incidents and leads, strongest first. */
export async function judge(
  window: Window,
  detectors: readonly Detector[] = DETECTORS,
): Promise<ScoredSignal[]> {
  const byMachine = new Map<string, Signal[]>()
  const [met] = await window.query(sql<{ needs: (boolean | null)[] }>`
    select [${sql.join(detectors.map(({ needs }) => needs))}] as needs from ${window.traffic}
  `)
  for (const detector of detectors.filter((_, index) => met?.needs[index])) {
    for (const signal of await detector.detect(window)) {
      if (window.isAllowed(signal.adversary)) continue
      const signals = byMachine.get(signal.machineId) ?? []
      signals.push(signal)
      byMachine.set(signal.machineId, signals)
    }
  }
  return [...byMachine]
    .flatMap(([id, signals]) => addUp(signals, window.sharedMachines?.has(id) ?? false))
    .map((signal) => ({ ...signal, score: scoreOf(signal) }))
    .filter(({ score }) => score >= LEAD_SCORE)
    .map((signal) => ({ ...signal, isIncident: signal.score >= INCIDENT_SCORE }))
    .sort((one, other) => other.score - one.score || one.adversary.localeCompare(other.adversary))
}
