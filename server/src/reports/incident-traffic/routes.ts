import { getIncidentTraffic } from '../../../../src/contract/api/incident-traffic.ts'
import { readLatestFindings } from '../../incidents/read/detail.ts'
import { findRow } from '../../incidents/read/read-incidents.ts'
import { readerOf, requireEndpoints } from '../../incidents/read/reader.ts'
import { route, type Route } from '../../tenancy/access/route.ts'
import { withEvents, type EventReader } from '../../traffic/events/read.ts'
import { eventsOfMachine } from '../../traffic/machines/events.ts'
import { createQueryQueue } from '../search/query-queue.ts'
import { ownersOf, readAddresses } from './addresses.ts'
import { readPicture } from './pictures.ts'
import { readSearch } from './search-terms.ts'
import { selectEvents } from './select-events.ts'
import { readSubject } from './subject.ts'

const traffic = route(getIncidentTraffic, { access: 'user' }, async (call) => {
  const { services, db, query, signal } = call
  const reader = await readerOf(call)
  if (query.machine) requireEndpoints(reader)
  const incident = await findRow(reader, call.params.incidentUuid)
  const own = incident.names_endpoint ? [] : [incident.adversary]

  const findings = reader.seesEndpoints ? await readLatestFindings(reader, incident) : []
  const finding = findings.find(
    ({ machine_id, evidence }) =>
      machine_id &&
      (!query.machine || query.machine === machine_id) &&
      (!query.kind || query.kind === evidence.kind),
  )
  const machine = finding?.machine_id && (await eventsOfMachine(db, finding.machine_id))
  if (!finding?.machine_id || !machine) {
    return { addresses: await ownersOf(services, own), picture: null, partial: false, search: null }
  }

  const subject = await readSubject(db, incident, finding, finding.machine_id)
  const scope = { from: subject.from, to: subject.to, collectorIds: machine.collectorIds }
  const queue = createQueryQueue(services, db.companyId, signal)
  const { hosts, ...shown } = await queue.run(() =>
    withEvents(
      services,
      db,
      scope,
      async (events: EventReader) => {
        const selected = await selectEvents(events, machine.condition, subject.selection)
        return {
          hosts: await readAddresses(selected),
          picture: await readPicture(selected, subject),
          search: await readSearch(selected, subject),
        }
      },
      queue.signal,
    ),
  )
  // Without a destination, the events are all that the machine did, and harmless for the most part.
  const { targets, domain } = subject.selection
  const reached = targets || domain ? hosts : []
  return {
    addresses: await ownersOf(services, [...own, ...reached]),
    partial: subject.isPartial,
    ...shown,
  }
})

export const incidentTrafficRoutes: Route[] = [traffic]
