import { atom } from 'nanostores'
import { listMachines, type Machine } from '../../../contract/api/machines.ts'
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../../contract/api/paging.ts'
import { createPagedList, type PagedList } from '../../runtime/loader/paged-list.ts'
import type { Session } from '../../runtime/session/types.ts'
import { readPage } from '../incidents/filter.ts'

export interface MachineFilter {
  q: string
  site: string
  /** These four come from a figure of the dashboard, and are passed to the API as they are. */
  incidents: string
  from: string
  to: string
  labels: string
  page: number
  items: number
}

/** Lifts what a figure asked for. */
export const ANY_THREATS = { incidents: '', from: '', to: '', labels: '' }

const NO_FILTER: MachineFilter = {
  q: '',
  site: '',
  ...ANY_THREATS,
  page: 1,
  items: DEFAULT_PAGE_SIZE,
}

export function readMachineFilter(query: string): MachineFilter {
  const params = new URLSearchParams(query)
  const items = Number(params.get('items'))
  const isPageSize = Number.isInteger(items) && items >= 1 && items <= MAX_PAGE_SIZE
  return {
    q: params.get('q') ?? '',
    site: params.get('site') ?? '',
    incidents: params.get('incidents') ?? '',
    from: params.get('from') ?? '',
    to: params.get('to') ?? '',
    labels: params.get('labels') ?? '',
    page: readPage(query),
    items: isPageSize ? items : DEFAULT_PAGE_SIZE,
  }
}

/** A query string without the values that are the defaults. */
export function writeMachineFilter(filter: MachineFilter): string {
  const params = new URLSearchParams()
  for (const key of Object.keys(NO_FILTER) as (keyof MachineFilter)[]) {
    if (filter[key] !== NO_FILTER[key]) params.set(key, String(filter[key]))
  }
  return params.toString()
}

/** The API's query, without the page. An unknown word is passed on, so that the server names it. */
export function machineQuery(query: string): Record<string, string> {
  const { q, site, incidents, from, to, labels } = readMachineFilter(query)
  const values = { search: q.trim(), site_id: site, incidents, from, to, labels }
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value))
}

export interface MachineList extends PagedList<Machine> {
  /** Takes a query string, such as `q=anna&page=2`. */
  setFilter(query: string): void
}

export function createMachineList(session: Session, query = ''): MachineList {
  const $filter = atom('')
  const list = createPagedList(session, {
    filters: [$filter],
    topics: ['incidents', 'activity', 'collectors', 'company'],
    load: ({ call }, page) =>
      call(listMachines, { query: { ...page, ...machineQuery($filter.get()) } }),
  })

  function setFilter(next: string): void {
    const { page, items, ...filter } = readMachineFilter(next)
    $filter.set(writeMachineFilter({ ...NO_FILTER, ...filter }))
    if (items !== list.$query.get().items) list.setPageSize(items)
    list.setPage(page)
  }
  setFilter(query)

  return { ...list, setFilter }
}
