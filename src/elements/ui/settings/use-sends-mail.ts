import { useStore } from '@nanostores/react'
import { createProviderStore } from '../../../core/runtime/loader/provider.ts'
import { useSession } from '../../runtime/hooks.ts'

/** False once the server has said that it has no mail server. */
export function useSendsMail(): boolean {
  return useStore(useSession().shared(createProviderStore)).provider?.mail_confirmation !== false
}
