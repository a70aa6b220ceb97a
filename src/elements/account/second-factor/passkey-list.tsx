import { css } from '@emotion/react'
import type { ReactElement } from 'react'
import type { Passkey } from '../../../contract/api/second-factor.ts'
import type { SecondFactorSettings } from '../../../core/account/second-factor/settings.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { useMoment } from '../../ui/settings/use-moment.ts'
import { token } from '../../ui/theme/tokens.ts'
import { passkeyObstacle } from './passkey-support.ts'
import { StepHeading } from './step-heading.tsx'

const section = css`
  padding-top: 16px;
  border-top: 1px solid ${token.border};
`

const list = css`
  display: grid;
  gap: 12px;
  padding: 0;
  list-style: none;
  overflow-wrap: anywhere;
`

interface PasskeyListProps {
  passkeys: Passkey[]
  settings: SecondFactorSettings
}

export function PasskeyList({ passkeys, settings }: PasskeyListProps): ReactElement {
  const t = useTranslate()
  const moment = useMoment()
  const obstacle = passkeyObstacle()

  function entry(passkey: Passkey): ReactElement {
    const { id, name, origin, usable, created_at, last_used_at } = passkey
    const site = new URL(origin).host
    return (
      <li key={id}>
        <Row justify="space-between">
          <Stack gap={2} css={{ flex: '1 1 160px' }}>
            <Row>
              <strong>{name}</strong>
              {!usable && <Badge tone="warning">{t('Site no longer allowed')}</Badge>}
            </Row>
            <Text muted small>
              {last_used_at
                ? t('For {site}. Last used on {date}', { site, date: moment(last_used_at) })
                : t('For {site}. Added on {date}', { site, date: moment(created_at) })}
            </Text>
          </Stack>
          <Button
            size="small"
            aria-label={t('Remove {name}', { name })}
            onClick={() => settings.askToRemove(passkey)}
          >
            {t('Remove')}
          </Button>
        </Row>
      </li>
    )
  }

  return (
    <Stack css={section}>
      <Row justify="space-between" gap={16}>
        <StepHeading title={t('Passkeys')} takesFocus={false}>
          {obstacle
            ? t(obstacle)
            : t('Sign in with your fingerprint, face or PIN, with no password or code.')}
        </StepHeading>
        {!obstacle && (
          <Button onClick={() => settings.open('add-passkey')}>{t('Add a passkey')}</Button>
        )}
      </Row>
      {passkeys.length > 0 && (
        <ul aria-label={t('Passkeys')} css={list}>
          {passkeys.map(entry)}
        </ul>
      )}
    </Stack>
  )
}
