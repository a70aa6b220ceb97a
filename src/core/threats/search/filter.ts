import { TERM_NAMES, type SearchRow, type SearchTerms } from '../../../contract/api/search.ts'
import { MINUTE } from '../../../contract/rules/wall-clock.ts'

const QUARTER = 15 * MINUTE
const OPTIONS = ['from', 'to', 'at', 'minutes', 'order', 'view'] as const
const NAMES = [...TERM_NAMES, ...OPTIONS]

/**
 * What `sonde-search` shows. The instants `from` and `to` replace its period. So does `at`, a
 * moment to mark, with `minutes` on either side. `order` may be `oldest`, and `view` `summary`.
 */
export type SearchFilter = SearchTerms & Partial<Record<(typeof OPTIONS)[number], string>>

export function readSearchFilter(text: string): SearchFilter {
  const query = new URLSearchParams(text)
  const filter: SearchFilter = {}
  for (const name of NAMES) {
    const value = query.get(name)?.trim()
    if (value) filter[name] = value
  }
  return filter
}

/** A query string without its `?`. */
export function writeSearchFilter(filter: SearchFilter): string {
  const entries = NAMES.map((name) => [name, filter[name]?.trim() ?? ''])
  return new URLSearchParams(entries.filter(([, value]) => value)).toString()
}

export function searchPath(filter: SearchFilter): string {
  return `/search?${writeSearchFilter(filter)}`
}

interface Who {
  machine_id?: string | null
  client?: string | null
}

/** The term for a row's machine, or for its address if it has none. */
export function machineTerm({ machine_id, client }: Who): SearchTerms {
  return machine_id ? { machine: machine_id } : { client: client ?? undefined }
}

/**
 * The traffic of an incident, whatever the session's period and labels. A finding may stand for
 * the events of its quarter hour, so the search begins with that.
 */
export function adversaryFilter(adversary: string, firstContactAt: string): SearchFilter {
  const from = Math.floor(Date.parse(firstContactAt) / QUARTER) * QUARTER
  return { adversary, from: new Date(from).toISOString() }
}

/** The events that a row of the summary adds up. */
export function rowFilter(filter: SearchFilter, row: SearchRow): SearchFilter {
  return {
    ...filter,
    ...machineTerm(row),
    client: row.client ?? filter.client,
    exact_destination: row.destination,
    direction: filter.direction ?? 'outbound',
    view: '',
  }
}

/** What a machine did in the minutes before and after an instant, with that moment marked. */
export function momentPath(who: Who, at: string): string {
  return searchPath({ ...machineTerm(who), at })
}
