import { useStore } from '@nanostores/react'
import { Suspense, useCallback, useState, type ReactElement } from 'react'
import { ErrorBoundary } from '../../runtime/error-boundary.tsx'
import { useHost, useNavigate, useSession } from '../../runtime/hooks.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { announceIncident } from './announce-incident.ts'

const DrillDownDialog = lazyView(() => import('./dialog.tsx'))

interface DrillDown {
  /** Announces the move to a portal path, and shows it in a dialog unless the host takes over. */
  open(path: string): void
  /** Draw this anywhere in the view. */
  dialog: ReactElement | undefined
}

export function useDrillDown(): DrillDown {
  const host = useHost()
  const navigate = useNavigate()
  const company = useStore(useSession().$company)?.uuid
  const [shown, setShown] = useState<{ path: string; company?: string }>()
  if (shown && shown.company !== company) setShown(undefined)

  const open = useCallback(
    (path: string) => {
      const id = /^\/incidents\/([^/?]+)$/.exec(path)?.[1]
      if (id && company && !announceIncident(host, { id, company })) return
      if (navigate(path)) setShown({ path, company })
    },
    [host, navigate, company],
  )

  const dialog = shown && (
    <ErrorBoundary key={shown.path} host={host}>
      <Suspense>
        <DrillDownDialog path={shown.path} onClose={() => setShown(undefined)} />
      </Suspense>
    </ErrorBoundary>
  )
  return { open, dialog }
}
