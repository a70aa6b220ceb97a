import type { ReactElement } from 'react'
import { plural } from '../../core/i18n/message.ts'
import type { Gateway } from '../../core/wire/gateways.ts'
import { isReceiving } from '../../core/wizard/gateway-setup.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { Spinner } from '../kit/controls/spinner.tsx'
import { Text } from '../kit/controls/text.tsx'
import { CheckCircleIcon } from '../kit/icons/status.tsx'
import { token } from '../kit/theme/tokens.ts'
import { receiving, status } from './styles.ts'

export function GatewayStatus({ gateway }: { gateway: Gateway }): ReactElement {
  const t = useTranslate()
  const live = isReceiving(gateway)
  const { events, rejected, dropped } = gateway
  const received = plural(events, { one: '# query so far.', other: '# queries so far.' })
  const malformed = plural(rejected, {
    one: '# packet was not a valid DNS query.',
    other: '# packets were not valid DNS queries.',
  })
  const lost = plural(dropped, {
    one: '# query was not recorded because the gateway was overloaded.',
    other: '# queries were not recorded because the gateway was overloaded.',
  })

  return (
    <>
      <div part="status" css={[status, live && receiving]}>
        {live ? <CheckCircleIcon size={22} /> : <Spinner size={20} />}
        <Stack gap={0}>
          {/* The count stays outside the live region, which would read out every change. */}
          <strong role="status" css={{ color: token.text }}>
            {live ? t('Receiving data') : t('Waiting for the first query')}
          </strong>
          <Text muted small>
            {live ? t(received) : t('This changes by itself as soon as one arrives.')}
          </Text>
        </Stack>
      </div>
      {rejected > 0 && <Alert tone="warning">{t(malformed)}</Alert>}
      {dropped > 0 && <Alert tone="warning">{t(lost)}</Alert>}
    </>
  )
}
