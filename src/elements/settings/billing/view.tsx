import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { isTier, isUpgrade, type Tier } from '../../../contract/rules/tiers.ts'
import { createPlan } from '../../../core/settings/billing.ts'
import { mayAdminister } from '../../../core/runtime/forms/permissions.ts'
import type { Billing } from '../../../contract/api/billing.ts'
import {
  useAttribute,
  useModel,
  useNavigate,
  useSession,
  useTranslate,
} from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { ArrowLeftIcon } from '../../ui/icons/actions.tsx'
import { LoadedSection } from '../../ui/settings/loaded-section.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { CloudAccountSection } from './cloud-account.tsx'
import { CurrentPlan } from './current-plan.tsx'
import type { BillingProps } from './definition.ts'
import { TierCards } from './tier-cards.tsx'
import { UpgradeForm } from './upgrade-form.tsx'

export default function BillingPage(props: BillingProps): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const navigate = useNavigate()
  const plan = useModel(createPlan)
  const mayAsk = mayAdminister(useStore(session.$user))
  const [view, setView] = useAttribute('view', props.view)
  const [tier, setTier] = useAttribute('tier', props.tier)
  const isUpgrading = view === 'upgrade' && mayAsk

  function go(to?: Tier): void {
    if (!navigate(to ? `/upgrade/${to}` : '/billing')) return
    setView(to ? 'upgrade' : 'plan')
    setTier(to ?? '')
  }

  function sections(billing: Billing): ReactElement {
    const wanted = isUpgrading && isTier(tier) && isUpgrade(billing.tier, tier) ? tier : undefined
    return (
      <>
        {wanted ? (
          <UpgradeForm plan={plan} tier={wanted} onSent={() => go()} />
        ) : (
          <CurrentPlan plan={plan} billing={billing} mayAsk={mayAsk} />
        )}
        <TierCards current={billing.tier} chosen={wanted} onChoose={mayAsk ? go : undefined} />
        {!isUpgrading && <CloudAccountSection />}
      </>
    )
  }

  const back = (
    <Button icon={<ArrowLeftIcon />} onClick={() => go()}>
      {t('Back to billing')}
    </Button>
  )
  return (
    <SettingsPage
      title={isUpgrading ? t('Upgrade') : t('Billing')}
      description={t(
        'Plans are set by the server’s operator or by a marketplace subscription. No payment is taken here.',
      )}
      actions={isUpgrading && back}
    >
      <LoadedSection loader={plan}>{sections}</LoadedSection>
    </SettingsPage>
  )
}
