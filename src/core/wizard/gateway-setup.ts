import { atom, computed } from 'nanostores'
import { createLoader, type Loader } from '../loader/loader.ts'
import type { Session } from '../session/types.ts'
import { listGateways, type Gateway } from '../wire/gateways.ts'

export type SetupStep =
  /** With a gateway, the person came back to change it. */
  { name: 'create'; gateway?: Gateway } | { name: 'configure'; gateway: Gateway }

export interface GatewaySetup extends Loader<SetupStep> {
  /** Goes on to Configure with the gateway that the form saved. */
  configure(gateway: Gateway): void
  /** Goes back to Create, which now changes the same gateway. */
  back(): void
  /** Leaves this gateway as it is and starts on another. */
  addAnother(): void
}

export function isReceiving(gateway: Gateway): boolean {
  return gateway.events > 0
}

/**
 * Create, then Configure. The server's list says where to resume, so a reload or another browser
 * carries on with the same gateway. A first run resumes with any gateway; a later one only with a
 * gateway that has received nothing.
 */
export function createGatewaySetup(session: Session, firstRun: boolean): GatewaySetup {
  const $step = atom<SetupStep>({ name: 'create' })
  let resumed = false
  let moves = 0

  const loader = createLoader(session, {
    topics: ['collectors'],
    async load({ call, signal }) {
      const movesBefore = moves
      const [, newest] = await call(listGateways)
      // A list asked for before a move may not have that move's gateway yet.
      if (!signal.aborted && moves === movesBefore) follow(newest)
    },
  })

  function follow(newest: Gateway[]): void {
    const step = $step.get()
    const gateway = newest.find((candidate) =>
      resumed ? candidate.id === step.gateway?.id : firstRun || !isReceiving(candidate),
    )
    $step.set(gateway ? { name: resumed ? step.name : 'configure', gateway } : { name: 'create' })
    resumed = true
  }

  function move(step: SetupStep): void {
    moves++
    $step.set(step)
    loader.reload()
  }

  return {
    ...loader,
    $state: computed([loader.$state, $step], (state, step) =>
      state.status === 'success' ? { ...state, data: step } : state,
    ),
    configure: (gateway) => move({ name: 'configure', gateway }),
    back: () => move({ name: 'create', gateway: $step.get().gateway }),
    addAnother: () => move({ name: 'create' }),
  }
}
