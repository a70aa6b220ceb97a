import { useStore } from '@nanostores/react'
import { createProviderStore, type ProviderState } from '../../core/account/provider.ts'
import { useSession } from '../kit/base/hooks.ts'

export function useProvider(): ProviderState {
  return useStore(useSession().shared(createProviderStore))
}
