import type { ElementDefinition } from '../../runtime/definition.ts'

export interface SearchProps {
  /** What to search for, as a query string such as `destination=bad.example&port=443`. */
  filter: string
  /** A period of its own. Left empty, it follows the session's period and labels. */
  period: string
}

export interface SearchEvents {
  /** The user has searched for something else, or the session's period or labels have changed. */
  'sonde-filter-change': { filter: string }
}

/** Finds events by any field, and sums them by machine and destination. */
export const definition: ElementDefinition<SearchProps, SearchEvents> = {
  tag: 'sonde-search',
  attributes: { filter: '', period: '' },
  needsSession: true,
  view: () => import('./view.tsx'),
}
