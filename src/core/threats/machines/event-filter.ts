import type { MachineDetail } from '../../../contract/api/machines.ts'
import { DAY } from '../../../contract/rules/wall-clock.ts'
import { isDestination } from '../incidents/detail.ts'
import { adversaryFilter, type SearchFilter } from '../search/filter.ts'

export type MachineIncident = MachineDetail['incidents'][number]

const DAYS_SHOWN = 30

/** The machine's last month of traffic, however long ago that was. */
export function recentEvents({ id, last_seen_at }: MachineDetail, now: number): SearchFilter {
  const last = last_seen_at ? Math.min(Date.parse(last_seen_at), now) : now
  // Whole days, so that a new event does not make it another search.
  const from = Math.max(0, Math.floor(last / DAY) - DAYS_SHOWN) * DAY
  return { machine: id, from: new Date(from).toISOString() }
}

/** Its contacts with the adversary, or where that is no destination, the minutes when it began. */
export function evidenceOf(machine: string, incident: MachineIncident): SearchFilter {
  return isDestination(incident)
    ? { machine, ...adversaryFilter(incident.adversary, incident.first_at) }
    : { machine, at: incident.first_at }
}
