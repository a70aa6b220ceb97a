import { inBulkSlices } from '../../../platform/process/slices.ts'
import type { Services } from '../../../platform/services/services.ts'
import type { CompanyDb } from '../../../tenancy/companies/company-db.ts'
import { quarterOf } from '../../../traffic/store/quarters.ts'
import { sameSecond, type Fingerprinted } from './fingerprint.ts'
import type { UploadedEvent } from './stored-events.ts'
import { readCounted, type Fingerprints } from './stored-fingerprints.ts'

/** Bounds the time that one sort holds the thread. */
const FINGERPRINTS_PER_RUN = 100_000
const FINGERPRINTS_KEPT = 4_000_000

/** Sorted fingerprints of one collector and quarter hour. */
interface Run {
  /** The same if it is loaded again. */
  id: string
  collectorId: string
  sorted: Float64Array
}

function firstAtLeast(sorted: Float64Array, value: number): number {
  let [low, high] = [0, sorted.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((sorted[middle] ?? Infinity) < value) low = middle + 1
    else high = middle
  }
  return low
}

/**
 * The events that some uploads count, to compare one log with. Each is matched only once, so an
 * event counts as often as it appears in the log that has it most. Needs the upload lock.
 */
export class CountedEvents {
  private readonly services: Services
  private readonly db: CompanyDb
  private readonly collectorIds: readonly string[]
  private readonly runs = new Map<number, Run[]>()
  /** By run: at the first of each set of equal fingerprints, how many have been matched. */
  private readonly matched = new Map<string, Uint32Array>()
  private kept = 0

  constructor(services: Services, db: CompanyDb, collectorIds: readonly string[]) {
    this.services = services
    this.db = db
    this.collectorIds = collectorIds
  }

  /** Finds for each event which collector counts it already, if any does. */
  async match(events: readonly Fingerprinted[]): Promise<UploadedEvent[]> {
    if (this.collectorIds.length === 0) return [...events]
    await this.load(new Set(events.map(({ event }) => quarterOf(event.time))))
    const results: UploadedEvent[] = []
    for await (const slice of inBulkSlices(events)) {
      for (const { event, fingerprint, format } of slice) {
        const countedIn = this.take(quarterOf(event.time), fingerprint)
        results.push({ event, fingerprint, format, countedIn })
      }
    }
    return results
  }

  /** Whether an event of the same second as this one, of the last `match`, is still unmatched. */
  hasUnmatchedBeside({ event, fingerprint }: Fingerprinted): boolean {
    const [from, to] = sameSecond(fingerprint)
    return (this.runs.get(quarterOf(event.time)) ?? []).some(({ id, sorted }) => {
      const [start, end] = [firstAtLeast(sorted, from), firstAtLeast(sorted, to)]
      const matched = this.matched.get(id)?.subarray(start, end)
      return (matched?.reduce((sum, count) => sum + count, 0) ?? 0) < end - start
    })
  }

  private take(quarter: number, fingerprint: number): string | undefined {
    for (const { id, collectorId, sorted } of this.runs.get(quarter) ?? []) {
      const first = firstAtLeast(sorted, fingerprint)
      let matched = this.matched.get(id)
      const count = matched?.[first] ?? 0
      if (sorted[first + count] !== fingerprint) continue
      if (!matched) this.matched.set(id, (matched = new Uint32Array(sorted.length)))
      matched[first] = count + 1
      return collectorId
    }
    return undefined
  }

  private async load(quarters: Set<number>): Promise<void> {
    for (const [quarter, runs] of this.runs) {
      if (this.kept <= FINGERPRINTS_KEPT) break
      if (quarters.has(quarter)) continue
      this.runs.delete(quarter)
      for (const { sorted } of runs) this.kept -= sorted.length
    }
    const missing = [...quarters].filter((quarter) => !this.runs.has(quarter))
    if (missing.length === 0) return
    for (const quarter of missing) this.runs.set(quarter, [])

    let gathered: Fingerprints | undefined
    const asked = { quarters: missing, collectorIds: this.collectorIds }
    await readCounted(this.services, this.db, asked, ({ quarter, collectorId, values }) => {
      for (const value of values) {
        const goesOn = gathered?.quarter === quarter && gathered.collectorId === collectorId
        if (!gathered || !goesOn || gathered.values.length === FINGERPRINTS_PER_RUN) {
          if (gathered) this.addRun(gathered)
          gathered = { quarter, collectorId, values: [] }
        }
        gathered.values.push(value)
      }
    })
    if (gathered) this.addRun(gathered)
  }

  private addRun({ quarter, collectorId, values }: Fingerprints): void {
    const runs = this.runs.get(quarter) ?? []
    const sorted = Float64Array.from(values).sort()
    runs.push({ id: `${quarter} ${runs.length}`, collectorId, sorted })
    this.kept += sorted.length
  }
}
