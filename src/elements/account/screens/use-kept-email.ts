import { useEffect, useState } from 'react'
import { readItem, writeItem } from '../../../core/runtime/environment/storage.ts'
import { loginEmailKey } from '../../../core/runtime/session/sign-in.ts'
import { useHost, useSession } from '../../runtime/hooks.ts'

interface KeptEmail {
  /** What the field held before a reload or another screen. */
  earlier: string | undefined
  forget(): void
}

/** Has the tab keep what the login's email field holds. */
export function useKeptEmail(): KeptEmail {
  const session = useSession()
  const host = useHost()
  const { tabStorage } = session.environment
  const key = loginEmailKey(session)
  const [earlier] = useState(() => readItem(tabStorage, key))

  useEffect(() => {
    // It reads the page, since React has no hold on the field that the loader painted.
    function keep(): void {
      const field = host.querySelector<HTMLInputElement>('input[name=email]')
      if (field) writeItem(tabStorage, key, field.value || null)
    }
    keep()
    host.addEventListener('input', keep)
    return () => host.removeEventListener('input', keep)
  }, [host, tabStorage, key])

  return { earlier: earlier ?? undefined, forget: () => void writeItem(tabStorage, key, null) }
}
