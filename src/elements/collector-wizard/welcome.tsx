import type { ReactElement } from 'react'
import { NetworkArt } from '../kit/art/network.tsx'
import { useTranslate } from '../kit/base/hooks.ts'
import { Badge } from '../kit/controls/badge.tsx'
import { Button } from '../kit/controls/button.tsx'
import { Card } from '../kit/controls/card.tsx'
import { Row, Stack } from '../kit/controls/layout.tsx'
import { Text } from '../kit/controls/text.tsx'
import { ActivityIcon, GlobeIcon, ShieldAlertIcon } from '../kit/icons/objects.tsx'
import { DoItLater } from './do-it-later.tsx'
import { Point } from './point.tsx'
import type { ScreenProps } from './screen.ts'
import { hero, points } from './styles.ts'
import { Title } from './title.tsx'

export function Welcome({ go, leave, leaving }: ScreenProps): ReactElement {
  const t = useTranslate()
  return (
    <Card>
      <Stack>
        <div css={hero}>
          <Stack>
            <Row>
              <Badge>{t('DNS')}</Badge>
              <Badge>{t('About 10 min')}</Badge>
            </Row>
            <Title>{t('Find out if your network is compromised')}</Title>
            <Text muted>
              {t(
                'A compromised machine gives itself away by the names it looks up. Send your DNS queries through a gateway to see them, with nothing to install.',
              )}
            </Text>
            <Row css={{ marginTop: 8 }}>
              <Button variant="primary" onClick={() => go('/start/gateways')}>
                {t('Set up a gateway')}
              </Button>
              <DoItLater leave={leave} leaving={leaving} />
            </Row>
          </Stack>
          <NetworkArt width={300} />
        </div>
        <ol css={points}>
          <Point icon={<GlobeIcon />} title={t('Name your network')}>
            {t('Tell us which addresses your queries come from.')}
          </Point>
          <Point icon={<ActivityIcon />} title={t('Send a test query')}>
            {t('One command checks the whole path.')}
          </Point>
          <Point icon={<ShieldAlertIcon />} title={t('See threats as they happen')}>
            {t('Each contact with a threat appears on your timeline.')}
          </Point>
        </ol>
      </Stack>
    </Card>
  )
}
