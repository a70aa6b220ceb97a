import { createLoader, type Loader } from '../loader/loader.ts'
import type { Session } from '../session/types.ts'
import { getActivation, type Activation } from '../wire/appliances.ts'
import { getCollector, type ListedCollector } from '../wire/collector-list.ts'
import { getDiagnostics, type Diagnostics } from '../wire/diagnostics.ts'
import { getGateway, type Gateway } from '../wire/gateways.ts'

export interface WatchedCollector {
  collector: ListedCollector
  diagnostics: Diagnostics
  gateway?: Gateway
}

/** A collector of any kind and what arrives through it, kept up to date. */
export function createCollectorWatch(session: Session, id: string): Loader<WatchedCollector> {
  const params = { collectorUuid: id }
  return createLoader(session, {
    topics: ['collectors'],
    async load({ call }) {
      const [collector, diagnostics] = await Promise.all([
        call(getCollector, { params }),
        call(getDiagnostics, { params }),
      ])
      if (collector.kind !== 'gateway') return { collector, diagnostics }
      const gateway = await call(getGateway, { params: { gatewayUuid: id } })
      return { collector, diagnostics, gateway }
    },
  })
}

/** Apart from the watch, since a person who may not see the code still sees what arrives. */
export function createActivationWatch(session: Session, id: string): Loader<Activation> {
  return createLoader(session, {
    topics: ['collectors'],
    load: ({ call }) => call(getActivation, { params: { collectorUuid: id } }),
  })
}
