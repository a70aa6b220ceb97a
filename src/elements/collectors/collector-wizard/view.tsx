import { useStore } from '@nanostores/react'
import { Suspense, useEffect, useState, type ReactElement } from 'react'
import { createWizardExit } from '../../../core/collectors/wizard/exit.ts'
import {
  createNavigationMemory,
  type NavigationState,
} from '../../../core/collectors/wizard/navigation.ts'
import { createLoader } from '../../../core/runtime/loader/loader.ts'
import { emit } from '../../runtime/events.ts'
import {
  useAttribute,
  useHost,
  useModel,
  useNavigate,
  useSession,
  useTranslate,
} from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Skeleton } from '../../ui/controls/skeleton.tsx'
import { Closed, PROVIDER_PATH } from './closed.tsx'
import type { CollectorWizardProps, WizardView } from './definition.ts'
import { HelpWidgetContext } from './help-link.tsx'
import type { Ending } from './screen.ts'
import { screenAt } from './screens.ts'
import { page } from './styles.ts'

export default function CollectorWizard(props: CollectorWizardProps): ReactElement {
  const t = useTranslate()
  const host = useHost()
  const navigate = useNavigate()
  const session = useSession()
  const company = useStore(session.$company)
  const memory = session.shared(createNavigationMemory)
  const [view, setView] = useAttribute('view', props.view)
  const exit = useModel(createWizardExit)
  const { leaving, error } = useStore(exit.$state)
  // Where no host takes the person to a dashboard, the wizard says that it has ended.
  const [closedAt, setClosedAt] = useState<{ screenKey: string; ending?: Ending }>()
  const screenKey = `${company?.uuid} ${view}`
  const prefix = view.startsWith('/start') ? '/start' : '/advance-tutorial'

  const signedOut = useStore(session.$status) === 'signed-out'
  // The choosers load nothing, but need the same waiting and signed-out states as the rest.
  const presence = useModel((own) => createLoader(own, { load: async () => true }))

  useEffect(() => {
    if (signedOut && view.endsWith('/appliances')) navigate('/dashboard')
  }, [signedOut, view, navigate])

  function move(next: WizardView, state: NavigationState, direction?: { back: true }): void {
    const detail = { to: next, ...(Object.keys(state).length > 0 && { state }), ...direction }
    if (emit(host, 'sonde-navigate', detail)) setView(next)
  }

  function go(next: WizardView, state: NavigationState = {}): void {
    memory.remember(view, next, state)
    move(next, state)
  }

  function back(): void {
    const previous = memory.before(view) as WizardView
    move(previous, memory.stateAt(previous), { back: true })
  }

  async function leave(ending?: Ending): Promise<void> {
    const path = ending === 'provider' ? PROVIDER_PATH : '/dashboard'
    const { parentNode } = host
    if (!(await exit.leave())) return
    // A host may take the wizard off the page as soon as the tutorial ends.
    const source = host.isConnected ? host : (parentNode ?? host)
    if (emit(source, 'sonde-navigate', { to: path })) setClosedAt({ screenKey, ending })
  }

  function reopen(): void {
    setClosedAt(undefined)
    // The questionnaire has ended with the tutorial.
    if (view === '/start') go('/advance-tutorial')
  }

  const Screen = screenAt(view)
  return (
    <Stack part="wizard" css={page}>
      {error && <Alert tone="danger">{t(error.text)}</Alert>}
      {closedAt?.screenKey === screenKey ? (
        <Closed ending={closedAt.ending} onReopen={reopen} />
      ) : (
        <HelpWidgetContext.Provider value={props.helpWidget}>
          <Loaded loader={presence} skeleton={<Skeleton height={400} />}>
            {() => (
              <Suspense key={screenKey} fallback={<Skeleton height={400} />}>
                <Screen
                  firstRun={prefix === '/start'}
                  prefix={prefix}
                  state={memory.stateAt(view)}
                  go={go}
                  back={back}
                  leave={(ending) => void leave(ending)}
                  leaving={leaving}
                />
              </Suspense>
            )}
          </Loaded>
        </HelpWidgetContext.Provider>
      )}
    </Stack>
  )
}
