import { atom, computed } from 'nanostores'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import { createPagedList, type PagedList } from '../../runtime/loader/paged-list.ts'
import type { IncidentState } from '../../../contract/rules/incidents.ts'
import type { Session } from '../../runtime/session/types.ts'
import {
  countIncidents,
  exportIncidents,
  listIncidents,
  setIncidentStates,
  type Incident,
  type IncidentSelection,
} from '../../../contract/api/incidents.ts'
import { listLabels, type Label } from '../../../contract/api/labels.ts'
import { getMachine, type Machine } from '../../../contract/api/machines.ts'
import { MAX_PAGE_SIZE } from '../../../contract/api/paging.ts'
import { readFilter, readPage, selectionOf, writeFilter } from './filter.ts'
import { createTicks, type Ticks } from './ticks.ts'

export interface IncidentList extends Ticks {
  list: PagedList<Incident>
  /** How many incidents of each state pass the other filters. */
  counts: Loader<Partial<Record<string, number>>>
  labels: Loader<Label[]>
  /** The one that the filter names, if any. */
  machine: Loader<Machine | null>
  /** Takes a query string, such as `state=open&type=C2C&page=2`. */
  setFilter(query: string): void
  /** Rejects with an `ApiError`, as `exportCsv` does. */
  setState(ids: string[], state: IncidentState, reason?: string): Promise<void>
  /** Every page of the filtered list. */
  exportCsv(): Promise<{ file_name: string; csv: string }>
}

export function createIncidentList(session: Session, query = ''): IncidentList {
  const $filter = atom('')
  const selection = (): IncidentSelection => selectionOf(readFilter($filter.get()))

  const list = createPagedList(session, {
    filters: [$filter],
    topics: ['incidents', 'labels', 'company'],
    load: ({ call }, page) =>
      call(listIncidents, { body: { ...selection(), ...page, count_matching: true } }),
  })
  const counts = createLoader(session, {
    inputs: [$filter],
    topics: ['incidents', 'labels'],
    load: async ({ call }) =>
      (await call(countIncidents, { body: { ...selection(), states: undefined } })).states,
  })
  const labels = createLoader(session, {
    topics: ['labels'],
    load: async ({ call }) => (await call(listLabels, { query: { items: MAX_PAGE_SIZE } }))[1],
  })
  const $machineId = computed($filter, (filter) => readFilter(filter).machine)
  const machine = createLoader(session, {
    inputs: [$machineId],
    load: async ({ call }) => {
      const machineUuid = $machineId.get()
      return machineUuid ? call(getMachine, { params: { machineUuid } }) : null
    },
  })

  const ticks = createTicks(list)

  function setFilter(next: string): void {
    $filter.set(writeFilter(readFilter(next)))
    list.setPage(readPage(next))
  }
  setFilter(query)

  return {
    list,
    counts,
    labels,
    machine,
    ...ticks,
    setFilter,
    async setState(ids, state, reason) {
      await session.call(setIncidentStates, { body: { ids, state, reason } })
      ticks.select([])
      list.reload()
      counts.reload()
    },
    exportCsv: () => session.call(exportIncidents, { body: selection() }),
  }
}
