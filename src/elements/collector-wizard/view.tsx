import { useStore } from '@nanostores/react'
import { useState, type ComponentType, type ReactElement } from 'react'
import { createWizardExit } from '../../core/wizard/exit.ts'
import { useAttribute, useModel, useNavigate, useSession, useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { Closed } from './closed.tsx'
import type { CollectorWizardProps, WizardView } from './definition.ts'
import { GatewayFlow } from './gateway-flow.tsx'
import type { ScreenProps } from './screen.ts'
import { page } from './styles.ts'
import { Welcome } from './welcome.tsx'

const SCREENS: Record<WizardView, ComponentType<ScreenProps>> = {
  '/start': Welcome,
  '/start/gateways': GatewayFlow,
  '/advance-tutorial/gateways': GatewayFlow,
}

export default function CollectorWizard(props: CollectorWizardProps): ReactElement {
  const t = useTranslate()
  const navigate = useNavigate()
  const company = useStore(useSession().$company)
  const [view, setView] = useAttribute('view', props.view)
  const exit = useModel(createWizardExit)
  const { leaving, error } = useStore(exit.$state)
  // Where no host takes the person to a dashboard, the wizard says that it has ended.
  const [closedAt, setClosedAt] = useState<string>()
  const place = `${company?.uuid} ${view}`

  function go(next: WizardView): void {
    if (navigate(next)) setView(next)
  }

  async function leave(): Promise<void> {
    if ((await exit.leave()) && navigate('/dashboard')) setClosedAt(place)
  }

  const Screen = SCREENS[view]
  return (
    <Stack part="wizard" css={page}>
      {error && <Alert tone="danger">{t(error.text)}</Alert>}
      {closedAt === place ? (
        <Closed onReopen={() => setClosedAt(undefined)} />
      ) : (
        <Screen
          key={place}
          firstRun={view.startsWith('/start')}
          go={go}
          leave={() => void leave()}
          leaving={leaving}
        />
      )}
    </Stack>
  )
}
