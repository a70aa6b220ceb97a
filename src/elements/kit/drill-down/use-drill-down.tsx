import { useStore } from '@nanostores/react'
import { Suspense, useCallback, useState, type ReactElement } from 'react'
import { ErrorBoundary } from '../base/error-boundary.tsx'
import { useHost, useNavigate, useSession, useTranslate } from '../base/hooks.ts'
import { Dialog } from '../controls/dialog.tsx'
import { Skeleton } from '../controls/skeleton.tsx'
import { targetOf } from './targets.tsx'

export interface DrillDown {
  /** Announces the move to a portal path, and shows it in a dialog unless the host takes over. */
  open(path: string): void
  /** Draw this anywhere in the view. */
  dialog: ReactElement | undefined
}

export function useDrillDown(): DrillDown {
  const t = useTranslate()
  const host = useHost()
  const navigate = useNavigate()
  const company = useStore(useSession().$company)?.uuid
  const [shown, setShown] = useState<{ path: string; company?: string }>()
  if (shown && shown.company !== company) setShown(undefined)

  const open = useCallback(
    (path: string) => {
      if (navigate(path)) setShown({ path, company })
    },
    [navigate, company],
  )

  const target = shown && targetOf(shown.path)
  const dialog = target && (
    <Dialog title={t('Details')} width={1120} onClose={() => setShown(undefined)}>
      <ErrorBoundary key={shown.path} host={host}>
        <Suspense fallback={<Skeleton height={480} />}>{target}</Suspense>
      </ErrorBoundary>
    </Dialog>
  )
  return { open, dialog }
}
