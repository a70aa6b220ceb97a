import { Suspense, type ReactElement } from 'react'
import { API_PREFIX } from '../../../contract/api/endpoint.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { lazyView } from '../../runtime/lazy-view.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Card } from '../../ui/controls/card.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Text } from '../../ui/controls/text.tsx'
import type { Ending } from './screen.ts'
import { Title } from './title.tsx'

const Uploads = lazyView(() => import('../uploads/view.tsx'))

export const PROVIDER_PATH = '/settings/provider'

interface ClosedProps {
  ending?: Ending
  onReopen(): void
}

/** For a host that took the person nowhere, so what they asked for is offered here. */
export function Closed({ ending, onReopen }: ClosedProps): ReactElement {
  const t = useTranslate()
  const portal = useSession().$apiUrl.get()?.replace(API_PREFIX, '')
  return (
    <>
      <Card>
        <Stack align="center" css={{ paddingBlock: 24, textAlign: 'center' }}>
          <Title>{t('That is all for now')}</Title>
          <Text muted>{t('Whatever your collectors send appears on your dashboard.')}</Text>
          {ending === 'provider' && (
            <Link href={portal + PROVIDER_PATH}>{t('Open the provider settings')}</Link>
          )}
          <Button onClick={onReopen}>{t('Back to the setup')}</Button>
        </Stack>
      </Card>
      {ending === 'log' && (
        <Suspense>
          <Uploads />
        </Suspense>
      )}
    </>
  )
}
