import { useStore } from '@nanostores/react'
import { useState, type ReactElement } from 'react'
import { dateFormat } from '../../../core/format/date-format.ts'
import { createAction } from '../../../core/runtime/forms/action.ts'
import type { SsoAdministration } from '../../../core/settings/sso.ts'
import type { IdentityProvider, SsoDomain } from '../../../contract/api/sso-settings.ts'
import { useLanguage, useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Badge } from '../../ui/controls/badge.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Switch } from '../../ui/controls/switch.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ActionDialog } from '../../ui/settings/action-dialog.tsx'
import * as styles from './styles.ts'

interface ProviderStatusProps {
  sso: SsoAdministration
  provider: IdentityProvider
  domains: SsoDomain[]
}

function Requirement({ sso, provider }: Omit<ProviderStatusProps, 'domains'>): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const change = useModel(() => createAction(session, sso.setRequired))
  const { error } = useStore(change.$state)
  return (
    <Stack gap={8} css={styles.entry}>
      <Switch
        label={t('Require single sign-on')}
        checked={provider.required}
        onChange={({ target }) => void change.run(target.checked)}
      />
      <Text muted small>
        {t(
          'Passwords and passkeys stop working for your users in the verified domains, admins included.',
        )}
      </Text>
      {error && <Alert tone="danger">{session.translate(error.text)}</Alert>}
    </Stack>
  )
}

export function ProviderStatus({ sso, provider, domains }: ProviderStatusProps): ReactElement {
  const { last_failure: failure, last_success_at: success } = provider
  const t = useTranslate()
  const [isRemoving, setRemoving] = useState(false)
  const isOn = domains.some(({ verified }) => verified)
  const format = dateFormat(useLanguage(), {
    dateStyle: 'medium',
    timeStyle: 'short',
    timeZone: useStore(useSession().$user)?.timezone,
  })
  const when = (instant: string): string => format.format(new Date(instant))

  return (
    <Panel
      title={
        <Row>
          {t('Connection')}
          <Badge tone={isOn ? 'success' : 'warning'}>
            {isOn ? t('Active') : t('Needs a verified domain')}
          </Badge>
        </Row>
      }
      actions={
        <Button size="small" onClick={() => setRemoving(true)}>
          {t('Disconnect')}
        </Button>
      }
    >
      {failure && (
        <Alert
          tone="warning"
          title={t('A sign-in was refused on {date}', { date: when(failure.at) })}
        >
          {failure.reason}
        </Alert>
      )}
      <dl css={styles.facts}>
        <dt>{t('Identity provider')}</dt>
        <dd>{provider.entity_id}</dd>
        <dt>{provider.client_id ? t('Client ID') : t('Signing certificate')}</dt>
        {provider.client_id && <dd>{provider.client_id}</dd>}
        {provider.certificates.map(({ pem, subject, expires_at }) => (
          <dd key={pem}>
            {t('{subject}, valid until {date}', { subject, date: when(expires_at) })}
          </dd>
        ))}
        <dt>{t('Last sign-in')}</dt>
        <dd>{success ? when(success) : t('None yet. Try one in a private window.')}</dd>
      </dl>
      <Requirement sso={sso} provider={provider} />
      {isRemoving && (
        <ActionDialog
          title={t('Disconnect the identity provider?')}
          confirmLabel={t('Disconnect')}
          danger
          perform={sso.removeProvider}
          onClose={() => setRemoving(false)}
        >
          {t('Everyone will sign in with their password. Your domains stay verified.')}
        </ActionDialog>
      )}
    </Panel>
  )
}
