import { atom, onMount, type ReadableAtom } from 'nanostores'
import type { Session } from '../session/types.ts'
import { getProvider, type Provider } from '../wire/provider.ts'

export interface ProviderState {
  /** True once the server has answered, or failed to. */
  settled: boolean
  provider?: Provider
}

/**
 * The operator's name, logo and links. Every screen works without them, so a failure is silent.
 * It is not a loader, whose live updates the login would otherwise have to carry.
 */
export function createProviderStore(session: Session): ReadableAtom<ProviderState> {
  const $state = atom<ProviderState>({ settled: false })

  onMount($state, () => {
    let controller: AbortController | undefined
    const stop = session.$apiUrl.subscribe(async (apiUrl) => {
      controller?.abort()
      if (!apiUrl) return
      const { signal } = (controller = new AbortController())
      const provider = await session.call(getProvider, { signal, token: null }).catch(() => {})
      if (!signal.aborted) $state.set({ settled: true, provider: provider ?? undefined })
    })
    return () => {
      stop()
      controller?.abort()
    }
  })

  return $state
}
