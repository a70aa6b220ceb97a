import type { QueueSelection } from '../../../contract/api/incident-queue.ts'

const KEYS = [
  'state',
  'severity',
  'type',
  'company',
  'group',
  'assignee',
  'q',
  'adversary',
  'shared',
] as const

/** A query string's values. One that is not given is empty. */
export type QueueFilter = Record<(typeof KEYS)[number], string>

/** As `assignee`: those that nobody has. */
export const NOBODY = '-'

export function readQueueFilter(query: string): QueueFilter {
  const params = new URLSearchParams(query)
  return Object.fromEntries(KEYS.map((key) => [key, params.get(key) ?? ''])) as QueueFilter
}

/** Whether anything but the state leaves incidents out. */
export function isNarrowed(filter: QueueFilter): boolean {
  return KEYS.some((key) => key !== 'state' && filter[key])
}

/** Unknown words are passed on, so that the server names them and no wider list is shown. */
export function selectionOf(filter: QueueFilter): QueueSelection {
  const { state, severity, type, company, group, assignee, q, adversary, shared } = filter
  const listed = (text: string): string[] | undefined => (text ? text.split(',') : undefined)
  const selection = {
    states: listed(state),
    severities: listed(severity),
    types: listed(type),
    companies: listed(company),
    group_id: group || undefined,
    ...(assignee === NOBODY ? { assigned: false } : { assignee: assignee || undefined }),
    text: q || undefined,
    adversary: adversary || undefined,
    shared: shared || undefined,
  }
  return selection as QueueSelection
}
