import { useStore } from '@nanostores/react'
import { useEffect, useRef, type ReactElement } from 'react'
import { createFeedOffer } from '../../../core/collectors/wizard/feed-offer.ts'
import { createQuestionnaire } from '../../../core/collectors/wizard/questionnaire.ts'
import { isVisiting, mayWrite } from '../../../core/runtime/forms/permissions.ts'
import { useModel, useNavigate, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Card } from '../../ui/controls/card.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Loading } from '../../ui/controls/loaded.tsx'
import { Skeleton } from '../../ui/controls/skeleton.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { Column } from './column.tsx'
import { DoItLater } from './do-it-later.tsx'
import { OfferedFeeds } from './offered-feeds.tsx'
import { Questions } from './questions.tsx'
import { QuickWays } from './quick-ways.tsx'
import type { ScreenProps } from './screen.ts'
import { actions } from './styles.ts'
import { Title } from './title.tsx'

export function Questionnaire({ go, leave, leaving }: ScreenProps): ReactElement {
  const t = useTranslate()
  const navigate = useNavigate()
  const session = useSession()
  const model = useModel(createQuestionnaire)
  const { status, failed, next } = useStore(model.$state)
  const offer = useModel(createFeedOffer)
  const { busy } = useStore(offer.$choice)
  const user = useStore(session.$user)
  const quickWays = useRef<HTMLHeadingElement>(null)

  // They come after the feeds, which checking a log turns on, and so are often out of sight.
  function showQuickWays(): void {
    quickWays.current?.scrollIntoView()
    quickWays.current?.focus()
  }

  useEffect(() => {
    if (status === 'already-collecting') leave()
    // Where no host has a home page to offer, the person can still add a collector. A provider's
    // console has its own at that path.
    if (status === 'not-offered' && (isVisiting(session) || navigate('/'))) go('/advance-tutorial')
    // eslint-disable-next-line react-hooks/exhaustive-deps -- once for each outcome
  }, [status])

  return (
    <Column firstRun>
      <Stack gap={8}>
        <Title>{t('Find out if your network is compromised')}</Title>
        <Text muted>
          {t('Tell us about your network and we will pick the quickest way to start.')}
        </Text>
        {status === 'ask' && mayWrite(user) && (
          <Text>
            <Link onClick={showQuickWays}>{t('In a hurry? Drop a log, or see the sample')}</Link>
          </Text>
        )}
      </Stack>
      {failed && (
        <Alert
          tone="warning"
          action={
            <Button size="small" onClick={model.retry}>
              {t('Try again')}
            </Button>
          }
        >
          {t(
            'Something went wrong while loading the information. Try reloading this page or contact support team.',
          )}
        </Alert>
      )}
      {status === 'ask' ? (
        <Card>
          <Stack gap={24}>
            <Questions model={model} />
            <OfferedFeeds offer={offer} />
            <Row justify="space-between" css={actions}>
              <DoItLater leave={leave} leaving={leaving} />
              <Row>
                <Button onClick={() => go('/start/advance-mode')}>{t('Skip')}</Button>
                <Button
                  variant="primary"
                  disabled={!next}
                  busy={busy}
                  onClick={() => next && void offer.accept(() => go(next.view, next.state))}
                >
                  {t('Next')}
                </Button>
              </Row>
            </Row>
          </Stack>
        </Card>
      ) : (
        <Loading>
          <Skeleton height={232} />
        </Loading>
      )}
      {status === 'ask' && <QuickWays leave={leave} offer={offer} headingRef={quickWays} />}
    </Column>
  )
}
