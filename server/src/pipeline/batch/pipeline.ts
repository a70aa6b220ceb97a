import { findingOfContact } from '../../detection/indicators/contact.ts'
import { match, matchLeads } from '../../detection/indicators/match.ts'
import { recordIndicatorLeads } from '../../detection/indicators/record-leads.ts'
import {
  groupIntoIncidents,
  notifyOfIncidents,
  storeFindings,
} from '../../incidents/store/record.ts'
import type { Services } from '../../platform/services/services.ts'
import type { Batch } from '../../traffic/batch/batch.ts'
import { normalise } from '../../traffic/batch/normalise.ts'
import { rowsOfEnds } from '../../traffic/events/ends.ts'
import { prepareEvents } from '../../traffic/events/write.ts'
import { storeLeases } from '../../traffic/leases/store.ts'
import { noteMachines } from '../../traffic/machines/observations/note.ts'
import { storeTraffic, trafficWrites } from '../../traffic/write/store-traffic.ts'
import { tally } from '../../traffic/write/tally.ts'
import { arrivalWrites, recordReasons } from './arrival.ts'
import { commitBatch, type Receipt } from './commit.ts'
import { checkCost } from './parts.ts'
import { isOnlyTraffic } from './plain-batch.ts'

export type { Batch } from '../../traffic/batch/batch.ts'
export { CollectorGone } from './claim-batch.ts'
export type { Receipt } from './commit.ts'

/** Every event enters here. When it resolves, the whole batch is committed. */
export async function ingest(services: Services, sent: Batch): Promise<Receipt> {
  services.disk.checkRoom()
  const normalised = await normalise(sent, services.clock.now())

  // Runs for each part of a costly batch, and again if the indicators change before the commit.
  return commitBatch(services, normalised, async (part, matcher) => {
    const contacts = await match(part, matcher)
    const leads = await matchLeads(part, matcher)
    const batch = { ...part, traffic: tally(part.events) }
    checkCost(batch, contacts.length + leads.length)
    const machines = await noteMachines(services, batch)
    const events = await prepareEvents(services, batch, [
      ...batch.events,
      ...rowsOfEnds(batch.ends),
    ])
    const hasNews = contacts.length + leads.length > 0 || machines.hasNews()

    return {
      events,
      matches: contacts.length,
      plainWrites:
        events && !('path' in events) && !hasNews && isOnlyTraffic(batch)
          ? (db, now, when) => [
              ...arrivalWrites(db, batch, [], now, when),
              ...trafficWrites(db, batch, events, when),
            ]
          : undefined,
      // One transaction, under the company's lock.
      async store(db, now) {
        await storeLeases(services, db, batch)
        await machines.store(db)
        await storeTraffic(db, batch, events, arrivalWrites(db, batch, contacts, now))
        await recordReasons(db, batch)

        const promoted = await recordIndicatorLeads(db, leads)
        const findings = [...contacts.map(findingOfContact), ...promoted]
        const stored = await storeFindings(db, findings)
        const incidents = await groupIntoIncidents(db, stored, services.clock.now())
        await notifyOfIncidents(db, services, incidents)
        return findings
      },
      committed() {
        machines.committed()
        if (leads.length > 0) services.live.publish(batch.companyId, ['incidents'])
      },
    }
  })
}
