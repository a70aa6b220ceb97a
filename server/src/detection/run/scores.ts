import { RecentMap } from '../../parsing/files/recent-map.ts'
import type { ScoredSignal } from '../judge/judge.ts'
import { keyOf } from '../leads/key.ts'
import { INCIDENT_SCORE } from '../signals/signal.ts'

const WINDOWS_REMEMBERED = 2000

interface Subject {
  machineId: string
  client?: string
  /** As an incident stores it. */
  adversary: string
}

/** The best score that a window gives each machine with each adversary. */
export class Scores {
  private readonly best = new Map<string, number>()

  /** Also by its address, since a late lease reaches the events before it reaches their findings. */
  add(signals: readonly ScoredSignal[]): void {
    for (const signal of signals) {
      const { machineId, client, selection } = signal
      const score = Math.max(signal.score, signal.isIncident ? INCIDENT_SCORE : 0)
      // A rotation's name changes as destinations join it.
      const targets = signal.detector === 'beaconing' ? (selection.targets ?? []) : []
      for (const adversary of [keyOf(signal).adversary.replace(machineId, ''), ...targets]) {
        for (const key of [`${machineId} ${adversary}`, `${client} ${adversary}`]) {
          this.best.set(key, Math.max(score, this.best.get(key) ?? 0))
        }
      }
    }
  }

  of({ machineId, client = machineId, adversary }: Subject): number {
    const scoreOf = (machine: string): number =>
      this.best.get(`${machine} ${adversary.replace(machineId, '')}`) ?? 0
    return Math.max(scoreOf(machineId), scoreOf(client))
  }
}

/** Those of the windows that this process has lately judged. To forget them only costs time. */
export const rememberedScores = (): RecentMap<Scores> => new RecentMap(WINDOWS_REMEMBERED)
