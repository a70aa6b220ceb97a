import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { createSsoAdministration } from '../../../core/settings/sso.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Card } from '../../ui/controls/card.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { Connect } from './connect.tsx'
import { Domains } from './domains.tsx'
import { ProviderStatus } from './provider-status.tsx'

function Sections(): ReactElement {
  const sso = useModel(createSsoAdministration)
  const { data } = useStore(sso.$state)
  const sections = (
    <Loaded loader={sso}>
      {(settings) => (
        <>
          {settings.identity_provider && (
            <ProviderStatus
              sso={sso}
              provider={settings.identity_provider}
              domains={settings.domains}
            />
          )}
          <Domains sso={sso} domains={settings.domains} />
          <Connect sso={sso} settings={settings} />
        </>
      )}
    </Loaded>
  )
  return data ? sections : <Card>{sections}</Card>
}

export default function SsoSettingsView(): ReactElement {
  const t = useTranslate()
  return (
    <SettingsPage
      title={t('Single sign-on')}
      description={t('Let your users sign in through your company’s identity provider')}
    >
      <Sections />
    </SettingsPage>
  )
}
