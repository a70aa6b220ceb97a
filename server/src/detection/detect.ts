import type { Database } from '../database/tables.ts'
import type { Finding } from '../incidents/finding.ts'
import type { NetworkEvent } from '../ingest/event.ts'
import type { Origin } from '../ingest/store-traffic.ts'
import type { CompanyMatcher } from '../intel/indicator.ts'
import type { Detection } from './detector.ts'
import { DETECTORS } from './detectors.ts'
import { withoutCommon } from './stored-rarity.ts'
import { loadStates, saveStates } from './stored-states.ts'
import { advance, splitIntoStreams } from './streams.ts'

/** Runs the detectors over a batch. Call it under the company's lock, once the traffic is stored. */
export async function detect(
  db: Database,
  origin: Origin,
  events: readonly NetworkEvent[],
  matcher: CompanyMatcher,
  now: Date,
): Promise<Finding[]> {
  const streams = splitIntoStreams(events, DETECTORS, (event) => matcher.isAllowed(event))
  if (streams.size === 0) return []
  const { detections, changed } = advance(
    streams,
    await loadStates(db, origin, [...streams.keys()]),
  )
  await saveStates(db, origin, changed, now)

  // A guess that a listed destination is a controller would only double its incident.
  const news = detections.filter(({ threat, event }) => threat !== 'C2C' || !matcher.match(event))
  // A scan's adversary is its source, so allowing a scanner's address is what quiets it.
  const unwanted = news.filter(({ adversary }) => !matcher.isAllowed(adversary))
  const rare = await withoutCommon(db, origin.companyId, unwanted)
  return rare.map((detection) => findingOf(detection, origin))
}

function findingOf(detection: Detection, { collectorId }: Origin): Finding {
  const { threat, adversary, events, detector, why, facts } = detection
  const { time, client, clientName, destination } = detection.event
  return {
    threat,
    adversary,
    time,
    client,
    clientName,
    collectorId,
    destination,
    events,
    evidence: { kind: detector, reason: why, facts },
    confirmed: false,
  }
}
