import type { FoundEvent } from '../../../../src/contract/api/search.ts'
import { UNSPECIFIED_ADDRESS } from '../../parsing/events/event.ts'
import { eventOfRow, type EventRow, type StoredEvent } from '../../traffic/events/schema.ts'
import { machinesAt } from '../../traffic/machines/look-up.ts'
import { readNames, type Names } from './names.ts'
import type { Search } from './search.ts'
import { findThreatTypes } from './threat-types.ts'

export type DescribedEvent = Omit<FoundEvent, 'threat_types'>

const iso = (time: number): string => new Date(time).toISOString()

export function describeEvent(
  event: StoredEvent,
  machineId: string | null,
  names: Names,
): DescribedEvent {
  const collector = names.collectors.get(event.collectorId)
  return {
    time: iso(event.time),
    count: event.count,
    last_time: event.lastTime === undefined ? undefined : iso(event.lastTime),
    machine_id: machineId,
    client: event.client === UNSPECIFIED_ADDRESS ? null : event.client,
    client_name: names.machines.get(machineId ?? '') ?? event.clientName ?? null,
    client_mac: event.clientMac,
    user: event.user,
    site_id: collector?.site_id ?? null,
    site_name: names.sites.get(collector?.site_id ?? '') ?? null,
    collector_id: event.collectorId,
    collector_name: collector?.name ?? null,
    source: event.source ?? null,
    inbound: event.inbound ?? false,
    destination: event.destination,
    destination_address: event.destinationAddress,
    destination_port: event.destinationPort,
    protocol: event.protocol,
    query_type: event.queryType,
    response_code: event.responseCode,
    answers: event.answers,
    url: event.url,
    method: event.method,
    status: event.status,
    action: event.action,
    outcome: event.outcome,
    bytes: event.bytes,
    bytes_sent: event.bytesSent,
    bytes_received: event.bytesReceived,
    duration: event.duration,
  }
}

/** A page's events, each with its machine and its threats. */
export async function describeEvents(search: Search, rows: EventRow[]): Promise<FoundEvent[]> {
  const { db } = search
  const events = rows.map(eventOfRow)
  const machines = await machinesAt(db, events)
  const ids = events.map(({ inbound }, index) => (inbound ? null : (machines[index]?.id ?? null)))
  const names = await readNames(db, ids)
  const types = await findThreatTypes(
    search,
    events.map(({ client, destination, time }, index) => ({
      client,
      site_id: machines[index]?.siteId ?? null,
      destination,
      first: time,
      last: time,
    })),
  )
  return events.map((event, index) => ({
    ...describeEvent(event, ids[index] ?? null, names),
    threat_types: types[index] ?? [],
  }))
}
