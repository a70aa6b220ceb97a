import { atom } from 'nanostores'
import {
  changeIncidents,
  listIncidentQueue,
  type QueuedIncident,
} from '../../../contract/api/incident-queue.ts'
import type { IncidentDecision } from '../../../contract/api/incidents.ts'
import type { CustomerGroup } from '../../../contract/api/technicians.ts'
import type { Loader } from '../../runtime/loader/loader.ts'
import { createPagedList, type PagedList } from '../../runtime/loader/paged-list.ts'
import type { Session } from '../../runtime/session/types.ts'
import { createAssignees, type Assignees } from '../../threats/incidents/assignees.ts'
import { readPage, writeFilter } from '../../threats/incidents/filter.ts'
import { createTicks, type Ticks } from '../../threats/incidents/ticks.ts'
import { createGroupList } from '../customers/groups.ts'
import { readQueueFilter, selectionOf } from './filter.ts'

export interface IncidentQueue extends Ticks {
  list: PagedList<QueuedIncident>
  people: Assignees
  groups: Loader<CustomerGroup[]>
  /** Takes a query string, such as `severity=critical&assignee=-&page=2`. */
  setFilter(query: string): void
  /** Rejects with an `ApiError`. */
  decide(decision: IncidentDecision): Promise<void>
}

export function createIncidentQueue(session: Session, query = ''): IncidentQueue {
  const $filter = atom('')
  const list = createPagedList(session, {
    filters: [$filter],
    topics: ['queue', 'incidents'],
    load: ({ call }, page) =>
      call(listIncidentQueue, {
        query: { ...selectionOf(readQueueFilter($filter.get())), ...page },
      }),
  })

  const ticks = createTicks(list)

  function setFilter(next: string): void {
    $filter.set(writeFilter(readQueueFilter(next)))
    list.setPage(readPage(next))
  }
  setFilter(query)

  return {
    list,
    people: createAssignees(session),
    groups: createGroupList(session),
    ...ticks,
    setFilter,
    async decide(decision) {
      await session.call(changeIncidents, { body: decision })
      ticks.select(ticks.$selected.get().filter((id) => !decision.ids.includes(id)))
      list.reload()
    },
  }
}
