import { INCIDENT_STATES } from '../../../contract/rules/incidents.ts'
import type { IncidentSelection } from '../../../contract/api/incidents.ts'

const LISTS = {
  state: 'states',
  type: 'types',
  severity: 'severities',
  labels: 'labels',
  without_labels: 'without_labels',
} as const
const TEXTS = {
  q: 'text',
  client: 'client',
  machine: 'machine',
  id: 'id',
  from: 'from',
  to: 'to',
  range_of: 'range_of',
  order: 'order',
} as const

type FilterKey = keyof typeof LISTS | keyof typeof TEXTS

/** A query string's values. One that is not given is empty. */
export type IncidentFilter = Record<FilterKey, string>

const KEYS = Object.keys({ ...LISTS, ...TEXTS }) as FilterKey[]

export const EVERY_STATE = INCIDENT_STATES.join()

/** No filter at all means the open incidents. Any other is taken as it is written. */
export function readFilter(query: string): IncidentFilter {
  const params = new URLSearchParams(query)
  const filter = Object.fromEntries(KEYS.map((key) => [key, params.get(key) ?? '']))
  filter.state ||= KEYS.some((key) => filter[key]) ? EVERY_STATE : 'open'
  return filter as IncidentFilter
}

/** The page that a query string asks for: the first, unless it names another. */
export function readPage(query: string): number {
  const page = new URLSearchParams(query).get('page') ?? ''
  return /^[1-9]\d{0,5}$/.test(page) ? Number(page) : 1
}

export function writeFilter(filter: Record<string, string>): string {
  const given = Object.entries(filter).filter(([, value]) => value)
  return new URLSearchParams(given).toString().replaceAll('%2C', ',')
}

/** Whether anything but the state leaves incidents out. */
export function isNarrowed(filter: IncidentFilter): boolean {
  return KEYS.some((key) => key !== 'state' && key !== 'order' && filter[key])
}

/** Unknown words are passed on, so that the server names them and no wider list is shown. */
export function selectionOf(filter: IncidentFilter): IncidentSelection {
  const selection: Record<string, string | string[]> = { order: 'severity' }
  for (const [key, field] of Object.entries({ ...LISTS, ...TEXTS })) {
    const value = filter[key as FilterKey].trim()
    if (value) selection[field] = key in LISTS ? value.split(',').filter(Boolean) : value
  }
  return selection
}
