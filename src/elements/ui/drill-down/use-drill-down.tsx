import { useStore } from '@nanostores/react'
import { Suspense, type ReactElement } from 'react'
import { ErrorBoundary } from '../../runtime/error-boundary.tsx'
import { useHost, useNavigate, useSession } from '../../runtime/hooks.ts'
import { useOpened } from '../../runtime/kept.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { announceIncident } from './announce-incident.ts'

const DrillDownDialog = lazyView(() => import('./dialog.tsx'))

interface DrillDown {
  /** Announces the move to a portal path, and shows it in a dialog unless the host takes over. */
  open(path: string): void
  /** Draw this anywhere in the view. */
  dialog: ReactElement | undefined
}

/** With a `name` that is its own within the element, the dialog opens again after a reload. */
export function useDrillDown(name?: string): DrillDown {
  const host = useHost()
  const navigate = useNavigate()
  const company = useStore(useSession().$company)?.uuid
  const [opened, setShown] = useOpened<{ path: string; company?: string }>(
    name && `detail ${host.localName} ${host.id} ${name}`,
  )
  const shown = opened?.company === company ? opened : undefined

  function open(path: string): void {
    const id = /^\/incidents\/([^/?]+)$/.exec(path)?.[1]
    if (id && company && !announceIncident(host, { id, company })) return
    if (navigate(path)) setShown({ path, company })
  }

  const dialog = shown && (
    <ErrorBoundary key={shown.path} host={host}>
      <Suspense>
        <DrillDownDialog path={shown.path} onClose={() => setShown(undefined)} />
      </Suspense>
    </ErrorBoundary>
  )
  return { open, dialog }
}
