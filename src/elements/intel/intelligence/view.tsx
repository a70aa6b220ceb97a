import { useStore } from '@nanostores/react'
import type { ComponentType, ReactElement } from 'react'
import type { PolicyKind } from '../../../contract/api/policy.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { createCompanyPolicy } from '../../../core/intel/policy.ts'
import { isStaff, mayAdminister, mayWrite } from '../../../core/runtime/forms/permissions.ts'
import { isCustomerManager } from '../../../core/runtime/session/user.ts'
import { useAttribute, useEmit, useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Segmented } from '../../ui/controls/segmented.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { AlertsSection } from './alerts.tsx'
import { AllowListSection } from './allow-list.tsx'
import { AutopilotSection } from './autopilot.tsx'
import type { IntelligenceEvents, IntelligenceProps } from './definition.ts'
import { FeedsSection } from './feeds.tsx'
import { IndicatorsSection } from './indicators.tsx'
import { InheritedPanel } from './inherited.tsx'
import type { SectionProps } from './section.ts'
import { SharingSection } from './sharing.tsx'

type View = IntelligenceProps['view']

interface Page {
  name: Message
  Section: ComponentType<SectionProps>
  /** What it shows of a provider's policy. */
  kinds?: PolicyKind[]
  /** A provider's customers inherit what is set in it. */
  isPassedOn?: true
}

const SECTIONS: Record<View, Page> = {
  feeds: { name: msg('Feeds'), Section: FeedsSection, kinds: ['feed'], isPassedOn: true },
  indicators: {
    name: msg('Own indicators'),
    Section: IndicatorsSection,
    kinds: ['indicators', 'list'],
    isPassedOn: true,
  },
  'allow-list': {
    name: msg('Allow-list'),
    Section: AllowListSection,
    kinds: ['allowed'],
    isPassedOn: true,
  },
  alerts: { name: msg('Alerts'), Section: AlertsSection },
  autopilot: { name: msg('Autopilot'), Section: AutopilotSection, kinds: ['autopilot'] },
  policy: { name: msg('Customer policy'), Section: SharingSection },
}

export default function IntelligencePage(props: IntelligenceProps): ReactElement {
  const t = useTranslate()
  const emit = useEmit<IntelligenceEvents>()
  const session = useSession()
  const user = useStore(session.$user)
  const company = useStore(session.$company)
  const { data: policy } = useStore(useModel(createCompanyPolicy).$state)
  const isManager = isCustomerManager(user) && isStaff(user, company?.id)
  const views = (Object.keys(SECTIONS) as View[]).filter((one) => one !== 'policy' || isManager)
  const [asked, setView] = useAttribute('view', props.view)
  const view = views.includes(asked) ? asked : 'feeds'
  const { Section, kinds = [], isPassedOn } = SECTIONS[view]
  const options = views.map((value) => ({ value, label: t(SECTIONS[value].name) }))
  const isAdmin = mayAdminister(user) && mayWrite(user)
  const isShared = isPassedOn && policy?.inherited_by_customers

  function choose(next: View): void {
    setView(next)
    emit('sonde-view-change', { view: next })
  }

  return (
    <SettingsPage
      title={t('Intelligence')}
      description={t('What counts as a threat, and what happens when one is found')}
    >
      <Row>
        <Segmented label={t('Section')} options={options} value={view} onChange={choose} />
      </Row>
      {isShared && (
        <Alert>
          {t(
            'Your customers inherit these feeds and lists, so only a customer manager can change them.',
          )}
        </Alert>
      )}
      {kinds.some((kind) => policy?.offered.includes(kind)) && (
        <InheritedPanel key={view} kinds={kinds} mayChange={isAdmin} />
      )}
      <Section mayChange={isAdmin && (isManager || !isShared)} policy={policy} />
    </SettingsPage>
  )
}
