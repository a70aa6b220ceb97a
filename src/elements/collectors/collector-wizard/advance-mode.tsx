import type { ReactElement } from 'react'
import { createFeedOffer } from '../../../core/collectors/wizard/feed-offer.ts'
import { GATEWAY_FLOW, openSetupAt } from '../../../core/collectors/wizard/setup-steps.ts'
import { useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { GlobeIcon } from '../../ui/icons/objects.tsx'
import { choices } from './choice-styles.ts'
import { Column } from './column.tsx'
import type { WizardView } from './definition.ts'
import { DoItLater } from './do-it-later.tsx'
import { OfferedFeeds } from './offered-feeds.tsx'
import { ApplianceCard, OptionCard } from './option-card.tsx'
import { QuickWays } from './quick-ways.tsx'
import type { ScreenProps } from './screen.ts'
import { Title } from './title.tsx'
import { UnfinishedSetups } from './unfinished.tsx'

export function AdvanceMode(screen: ScreenProps): ReactElement {
  const t = useTranslate()
  const { firstRun, prefix, go, back, leave, leaving } = screen
  const offer = useModel(createFeedOffer)
  const choose = (view: WizardView): void =>
    firstRun ? void offer.accept(() => go(view)) : go(view)
  const session = useSession()

  function chooseGateway(): void {
    // Whoever is past the tutorial has come to add one.
    if (!firstRun) openSetupAt(session, GATEWAY_FLOW)
    choose(`${prefix}/gateways`)
  }

  return (
    <Column firstRun={firstRun}>
      <Stack gap={8}>
        <Title>{t('Choose how to collect')}</Title>
        <Text muted>{t('Start with one collector. You can add more at any time.')}</Text>
      </Stack>
      <div css={choices}>
        <OptionCard
          icon={<GlobeIcon />}
          title={t('Gateways')}
          description={t('An outbound DNS resolver for your network, with nothing to install.')}
          badges={[t('DNS')]}
          time={t('About 10 min')}
          onChoose={chooseGateway}
        />
        <ApplianceCard onChoose={() => choose(`${prefix}/advance-mode/appliances`)} />
      </div>
      <UnfinishedSetups {...screen} />
      {firstRun ? <OfferedFeeds offer={offer} /> : <QuickWays leave={leave} />}
      {firstRun && (
        <Row justify="space-between">
          <Button onClick={back}>{t('Back')}</Button>
          <DoItLater leave={leave} leaving={leaving} />
        </Row>
      )}
    </Column>
  )
}
