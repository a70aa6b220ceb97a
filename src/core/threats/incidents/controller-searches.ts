import type { IncidentTraffic } from '../../../contract/api/incident-traffic.ts'
import { readSearchFilter, writeSearchFilter } from '../search/filter.ts'

const MOST_CONTROLLERS = 3

/**
 * A search for each generated name that resolved, since the incident's own finds those that failed.
 * It has no end: what the machine went on to do there matters most.
 */
export function controllerSearches({
  picture,
  search,
}: IncidentTraffic): { name: string; search: string }[] {
  if (picture?.kind !== 'names' || !search) return []
  const { machine, from } = readSearchFilter(search)
  return picture.names
    .filter(({ resolved }) => resolved)
    .slice(0, MOST_CONTROLLERS)
    .map(({ name }) => ({
      name,
      search: writeSearchFilter({ exact_destination: name, machine, from }),
    }))
}
