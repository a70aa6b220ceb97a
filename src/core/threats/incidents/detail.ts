import { atom, type WritableAtom } from 'nanostores'
import { msg } from '../../../contract/i18n/message.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import { createPagedList, type PagedList } from '../../runtime/loader/paged-list.ts'
import type { IncidentState } from '../../../contract/rules/incidents.ts'
import type { Session } from '../../runtime/session/types.ts'
import { createSettingsForm, type SettingsForm } from '../../runtime/forms/settings-form.ts'
import {
  commentOnIncident,
  getIncident,
  listIncidentEndpoints,
  listIncidentHistory,
  type IncidentDetail,
  type IncidentHistoryEntry,
} from '../../../contract/api/incident-detail.ts'
import {
  setIncidentStates,
  type Incident,
  type IncidentDecision,
  type IncidentEndpoint,
} from '../../../contract/api/incidents.ts'
import { getIncidentTraffic, type IncidentTraffic } from '../../../contract/api/incident-traffic.ts'
import { addAllowed } from '../../../contract/api/intel.ts'

const PAGE_SIZE = 10

/** A machine, and the kind of its evidence. */
type Chosen = { machine?: string; kind?: string } | undefined

export interface IncidentCase {
  detail: Loader<IncidentDetail>
  /** Whose `traffic` is shown. Until it is set, the latest finding's. */
  $chosen: WritableAtom<Chosen>
  traffic: Loader<IncidentTraffic>
  endpoints: PagedList<IncidentEndpoint>
  history: PagedList<IncidentHistoryEntry>
  comment: SettingsForm<'text'>
  /** Rejects with an `ApiError`. */
  setState(state: IncidentState, reason?: string): Promise<void>
  /** Rejects with an `ApiError`. */
  assign(assignee: string | null): Promise<void>
  createAllowForm(adversary: string): SettingsForm<'note'>
}

/**
 * An adversary with a space is a description, such as "DGA on 192.0.2.7", and no destination.
 * The allow-list has no effect on sign-ins.
 */
export function canBeAllowed({ adversary, test, threat_types }: Incident): boolean {
  return !test && !adversary.includes(' ') && !threat_types.includes('Unusual Login')
}

/** A scan's adversary is its source and a sign-in's is an origin: neither was contacted. */
export function isDestination({
  adversary,
  threat_type: type,
}: Pick<Incident, 'adversary' | 'threat_type'>): boolean {
  return !adversary.includes(' ') && type !== 'Network Scan' && type !== 'Unusual Login'
}

/** What a person has done to an incident. */
export type IncidentChange = Omit<IncidentDecision, 'ids'> & { comment?: string }

export function createIncidentCase(
  session: Session,
  incidentUuid: string,
  onChange?: (change: IncidentChange) => void,
): IncidentCase {
  const params = { incidentUuid }
  const topics = ['incidents', 'labels', 'company'] as const
  const detail = createLoader(session, {
    topics,
    // The server translates the explanation.
    inputs: [session.$language],
    load: ({ call }) => call(getIncident, { params }),
  })
  const $chosen = atom<Chosen>(undefined)
  // It reads stored events, which is too costly to repeat for every new finding in the company.
  const traffic = createLoader(session, {
    topics: ['company'],
    inputs: [$chosen],
    load: ({ call }, query = {}) => call(getIncidentTraffic, { params, query }),
  })
  const endpoints = createPagedList(session, {
    topics,
    pageSize: PAGE_SIZE,
    load: ({ call }, query) => call(listIncidentEndpoints, { params, query }),
  })
  const history = createPagedList(session, {
    topics: ['incidents'],
    pageSize: PAGE_SIZE,
    load: ({ call }, query) => call(listIncidentHistory, { params, query }),
  })

  async function change(request: Promise<unknown>, made: IncidentChange): Promise<void> {
    await request
    onChange?.(made)
    detail.reload()
    history.setPage(1)
    history.reload()
  }

  const decide = (decision: Omit<IncidentDecision, 'ids'>): Promise<void> =>
    change(
      session.call(setIncidentStates, { body: { ids: [incidentUuid], ...decision } }),
      decision,
    )

  return {
    detail,
    $chosen,
    traffic,
    endpoints,
    history,
    comment: createSettingsForm<'text'>(session, {
      rules: { text: (text) => (text.trim() ? undefined : msg('Write a comment')) },
      save: (body) =>
        change(session.call(commentOnIncident, { params, body }), { comment: body.text.trim() }),
    }),
    setState: (state, reason) => decide({ state, reason }),
    assign: (assignee) => decide({ assignee }),
    createAllowForm: (value) =>
      createSettingsForm<'note'>(session, {
        rules: { note: null },
        save: ({ note }) =>
          change(session.call(addAllowed, { body: { entry: { value, note } } }), {
            state: 'closed',
          }),
      }),
  }
}
