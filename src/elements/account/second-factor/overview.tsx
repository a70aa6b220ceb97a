import type { ReactElement } from 'react'
import { plural } from '../../../contract/i18n/message.ts'
import type { SecondFactorSettings } from '../../../core/account/second-factor/settings.ts'
import type { SecondFactorStatus } from '../../../contract/api/second-factor.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ShieldCheckIcon, ShieldIcon } from '../../ui/icons/objects.tsx'
import { PasskeyList } from './passkey-list.tsx'
import { StepHeading } from './step-heading.tsx'

const FEW_CODES = 3

interface OverviewProps {
  status: SecondFactorStatus
  settings: SecondFactorSettings
  takesFocus: boolean
}

export function Overview({ status, settings, takesFocus }: OverviewProps): ReactElement {
  const t = useTranslate()
  const { open } = settings
  const { enabled, required, passkeys, backup_codes_left: left, has_password } = status
  const hasCodes = enabled || passkeys.length > 0
  const isOn = enabled || (required && hasCodes)

  if (!has_password) {
    return (
      <Text muted>
        {t('You sign in through your identity provider. Set up a second factor there.')}
      </Text>
    )
  }

  const title = (
    <span css={{ display: 'flex', alignItems: 'center', gap: 8 }}>
      {isOn ? <ShieldCheckIcon size={20} /> : <ShieldIcon size={20} />}
      {isOn ? t('Two-factor authentication is on') : t('Two-factor authentication is off')}
    </span>
  )
  const codesLeft = plural(left, { one: '# backup code left', other: '# backup codes left' })
  return (
    <>
      <Row justify="space-between" gap={16}>
        <StepHeading title={title} takesFocus={takesFocus}>
          {isOn ? t(codesLeft) : t('Anyone who learns your password can sign in as you.')}
        </StepHeading>
        <Row>
          {hasCodes && (
            <Button onClick={() => open('replace-codes')}>{t('New backup codes')}</Button>
          )}
          {enabled ? (
            <Button onClick={() => open('turn-off')}>{t('Turn off')}</Button>
          ) : (
            <Button variant={isOn ? 'secondary' : 'primary'} onClick={() => open('password')}>
              {isOn ? t('Add an authenticator app') : t('Set up')}
            </Button>
          )}
        </Row>
      </Row>
      {hasCodes && left <= FEW_CODES && (
        <Alert tone="warning">
          {t('Get new backup codes now, so that losing your phone does not lock you out.')}
        </Alert>
      )}
      {required && !isOn && (
        <Alert tone="warning">
          {t('Your company requires a second factor, so you will set one up at your next sign-in.')}
        </Alert>
      )}
      <PasskeyList passkeys={passkeys} settings={settings} />
    </>
  )
}
