import type { Topic } from '../../../../src/contract/api/live.ts'
import type { Finding } from '../../incidents/store/finding.ts'
import { matcherWithEpoch } from '../../intel/indicators/matcher.ts'
import type { CurrentMatcher } from '../../parsing/indicators/indicator.ts'
import { isOutage } from '../../platform/database/outage.ts'
import { metrics } from '../../platform/services/metrics.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import type { NormalisedBatch } from '../../traffic/batch/batch.ts'
import { discardEvents, type PreparedEvents } from '../../traffic/events/write.ts'
import { claimBatch, MatcherRetired } from './claim-batch.ts'
import { cutIntoParts, forgetParts, NeedsParts } from './parts.ts'
import { commitPlainBatch, type PlainWrites } from './plain-batch.ts'

export interface Receipt {
  events: number
  matches: number
  duplicate: boolean
}

/** A batch that lacks only its transaction. */
interface Ready {
  events: PreparedEvents
  matches: number
  /** Set if it brings nothing but a little traffic. */
  plainWrites: PlainWrites | undefined
  store(transaction: CompanyDb, now: Date): Promise<Finding[]>
  committed(): void
}

type Steps = (batch: NormalisedBatch, matcher: CurrentMatcher) => Promise<Ready>

/** Stores a batch once, however often it is sent: whole if it can, else in parts. */
export async function commitBatch(
  services: Services,
  batch: NormalisedBatch,
  steps: Steps,
): Promise<Receipt> {
  try {
    return await commit(services, batch, steps)
  } catch (error) {
    if (!(error instanceof NeedsParts)) throw error
    return commitInParts(services, batch, steps)
  }
}

/** The last part goes under the batch's own id and with its notes, and so completes it. */
async function commitInParts(
  services: Services,
  batch: NormalisedBatch,
  steps: Steps,
): Promise<Receipt> {
  const parts = cutIntoParts(batch)
  const last = { ...batch, events: parts.pop()?.events ?? [] }
  let matches = 0
  for (const part of parts) matches += (await commit(services, part, steps)).matches
  const receipt = await commit(services, last, steps, { isLastPart: true })
  if (batch.batchId === undefined) {
    await forgetParts(forCompany(services.bulkDb, batch.companyId), batch.collectorId, parts)
  }
  if (receipt.duplicate) return receipt
  return { events: batch.events.length, matches: matches + receipt.matches, duplicate: false }
}

async function commit(
  services: Services,
  batch: NormalisedBatch,
  steps: Steps,
  { isLastPart = false } = {},
): Promise<Receipt> {
  const { companyId, events, rejected = 0 } = batch
  const startedAt = performance.now()
  const now = services.clock.now()
  const { matcher, epoch } = await matcherWithEpoch(services, companyId)
  const ready = await steps(batch, matcher)

  let findings: Finding[] | undefined
  try {
    await batch.after
    const writes = isLastPart || batch.partOf !== undefined ? undefined : ready.plainWrites
    if (writes && (await commitPlainBatch(services, batch, { epoch, now, writes }))) findings = []
    findings ??= await withCompanyLock(services.bulkDb, companyId, async (db) => {
      const state = await claimBatch(db, batch, epoch, now)
      if (state === 'begun' && !isLastPart) throw new NeedsParts()
      return state === 'stored' ? undefined : ready.store(db, now)
    })
  } catch (error) {
    if (!isOutage(error)) await discardEvents(services, ready.events)
    if (error instanceof MatcherRetired) return commit(services, batch, steps, { isLastPart })
    throw error
  }
  if (!findings) {
    await discardEvents(services, ready.events)
    return { events: 0, matches: 0, duplicate: true }
  }

  ready.committed()
  services.use(metrics).countBatch(events.length, rejected, (performance.now() - startedAt) / 1000)
  services.live.publish(companyId, topicsOf(events.length, findings.length))
  return { events: events.length, matches: ready.matches, duplicate: false }
}

function topicsOf(events: number, findings: number): Topic[] {
  if (findings > 0) return ['collectors', 'activity', 'incidents', 'notifications']
  return events > 0 ? ['collectors', 'activity'] : ['collectors']
}
