import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import {
  BLOCK_LIST_LIMIT,
  type Autopilot,
  type BlockListCut,
} from '../../../contract/api/autopilot.ts'
import { createAutopilotSettings, type AutopilotSettings } from '../../../core/intel/autopilot.ts'
import { useLanguage, useModel, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Badge } from '../../ui/controls/badge.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { CodeBlock } from '../../ui/controls/code-block.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Switch } from '../../ui/controls/switch.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ActionButton } from '../../ui/settings/action-button.tsx'
import { LastSeen } from '../../ui/settings/last-seen.tsx'
import { LoadedSection } from '../../ui/settings/loaded-section.tsx'
import { ShownOnce } from '../../ui/settings/shown-once.tsx'
import { useMoment } from '../../ui/settings/use-moment.ts'
import { useInstantChange } from './use-instant-change.tsx'

interface PartProps {
  settings: AutopilotSettings
  autopilot: Autopilot
  mayChange: boolean
}

function isBlocking({ available, autopilot_status }: Autopilot): boolean {
  return available && autopilot_status
}

function Blocking({ settings, autopilot, mayChange }: PartProps): ReactElement {
  const { available, connected, autopilot_status: isOn } = autopilot
  const t = useTranslate()
  const { failure, run } = useInstantChange()
  const state =
    isBlocking(autopilot) && connected ? (
      <Badge tone="success">{t('Blocking')}</Badge>
    ) : (
      <Badge>{t('Not blocking')}</Badge>
    )
  return (
    <Panel
      title={t('Autopilot')}
      description={t('Your gateways and appliances refuse DNS queries for confirmed threats')}
      actions={state}
    >
      {!available && <Alert>{t('Autopilot needs the Defender plan')}</Alert>}
      <Row>
        <Switch
          label={t('Block confirmed threats')}
          checked={isOn}
          disabled={!mayChange || (!available && !isOn)}
          onChange={() => run(() => settings.setEnabled(!isOn))}
        />
      </Row>
      {failure}
      {isBlocking(autopilot) && !connected && (
        <Alert tone="warning">
          {t('Nothing is blocked until a gateway, an appliance or a firewall is connected.')}
        </Alert>
      )}
      {autopilot.provider && (
        <Text muted small>
          {t('{provider} turned it on. Turning it off makes an exception.', {
            provider: autopilot.provider,
          })}
        </Text>
      )}
      <Text muted small>
        {t(
          'A detector’s guess and anything on the allow-list are never blocked. A blocked query still counts as a contact.',
        )}
      </Text>
    </Panel>
  )
}

function BlockList({ settings, autopilot, mayChange }: PartProps): ReactElement {
  const { available, block_list: list } = autopilot
  const t = useTranslate()
  const moment = useMoment('short')
  const { busy, failure, run } = useInstantChange()
  const addresses = useStore(settings.$addresses)
  const language = useLanguage()
  const counts = ({ sent, left_out }: BlockListCut): Record<string, string> => ({
    sent: sent.toLocaleString(language),
    left_out: left_out.toLocaleString(language),
  })
  const actions = list ? (
    <>
      {available && (
        <ActionButton
          title={t('Replace the URLs?')}
          confirmLabel={t('Replace')}
          perform={settings.makeAddresses}
        >
          {t('The present URLs stop working at once. Give your firewall the new ones.')}
        </ActionButton>
      )}
      <ActionButton
        danger
        title={t('Revoke the URLs?')}
        confirmLabel={t('Revoke')}
        perform={settings.revokeAddresses}
      >
        {t('Your firewall can no longer fetch the block list.')}
      </ActionButton>
    </>
  ) : (
    available && (
      <Button busy={busy} onClick={() => run(settings.makeAddresses)}>
        {t('Make the URLs')}
      </Button>
    )
  )
  return (
    <Panel
      title={t('Firewall block list')}
      description={t(
        'Two secret URLs that a firewall can fetch: one of domains, one of IP addresses',
      )}
      actions={mayChange && actions}
    >
      {failure}
      {addresses && (
        <Stack gap={8}>
          <ShownOnce label={t('Domains')} secret={addresses.domains_url} />
          <CodeBlock label={t('IP addresses')} code={addresses.addresses_url} />
          <Row justify="flex-end">
            <Button size="small" onClick={() => settings.$addresses.set(undefined)}>
              {t('I have copied them')}
            </Button>
          </Row>
        </Stack>
      )}
      {list ? (
        <Row gap={16}>
          <Text muted>{t('Made on {date}', { date: moment(list.created_at) })}</Text>
          <Text muted>
            {t('Last fetched:')} <LastSeen at={list.last_pulled_at} />
          </Text>
        </Row>
      ) : (
        <Text muted>{t('No URLs have been made.')}</Text>
      )}
      {list?.domains_cut && (
        <Alert tone="warning">
          {t(
            'Domains left out of the last fetch, as the least severe: {left_out}. Sent: {sent}.',
            counts(list.domains_cut),
          )}
        </Alert>
      )}
      {list?.addresses_cut && (
        <Alert tone="warning">
          {t(
            'IP addresses left out of the last fetch, as the least severe: {left_out}. Sent: {sent}.',
            counts(list.addresses_cut),
          )}
        </Alert>
      )}
      {list && (
        <Text muted small>
          {t(
            'Each list has the worst threats first, and stops at {limit} entries. If your firewall takes more or fewer, end its URL with that number, as in {example}.',
            { limit: BLOCK_LIST_LIMIT.toLocaleString(language), example: '?limit=131072' },
          )}
        </Text>
      )}
      {list && !isBlocking(autopilot) && (
        <Alert tone="warning">{t('Both lists are empty while Autopilot is off.')}</Alert>
      )}
    </Panel>
  )
}

export function AutopilotSection({ mayChange }: { mayChange: boolean }): ReactElement {
  const settings = useModel(createAutopilotSettings)
  return (
    <LoadedSection loader={settings}>
      {(autopilot) => (
        <>
          <Blocking {...{ settings, autopilot, mayChange }} />
          <BlockList {...{ settings, autopilot, mayChange }} />
        </>
      )}
    </LoadedSection>
  )
}
