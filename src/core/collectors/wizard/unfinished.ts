import { listCollectors, type ListedCollector } from '../../../contract/api/collector-list.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'
import { METADATA_TYPES, type ApplianceFlow } from './metadata-types.ts'
import type { NavigationState } from './navigation.ts'
import { applianceFlow, GATEWAY_FLOW } from './setup-steps.ts'

const MOST_OFFERED = 3

/** A collector that has received nothing yet, and the way back to its set-up. */
export interface Unfinished {
  id: string
  name: string
  flow: string
  screen: 'gateways' | `appliance-${ApplianceFlow}`
  state: NavigationState
}

function wayBackTo({ id, name, kind, appliance }: ListedCollector): Unfinished | [] {
  if (kind === 'gateway') return { id, name, flow: GATEWAY_FLOW, screen: 'gateways', state: {} }
  const found = METADATA_TYPES.find(({ category }) => category === appliance?.category)
  if (!found) return []
  const { label, category } = found
  const screen = `appliance-${found.flow}` as const
  return { id, name, flow: applianceFlow(category), screen, state: { label: label.id, category } }
}

export function createUnfinished(session: Session): Loader<Unfinished[]> {
  return createLoader(session, {
    topics: ['collectors'],
    async load({ call }) {
      const [, newest] = await call(listCollectors, { query: {} })
      return newest
        .filter(({ events }) => events === 0)
        .flatMap(wayBackTo)
        .slice(0, MOST_OFFERED)
    },
  })
}
