import { useStore } from '@nanostores/react'
import { useEffect, useRef, type ReactElement } from 'react'
import type { RoamingSetup } from '../../../../contract/api/roaming.ts'
import { collectorState } from '../../../../contract/rules/collector-state.ts'
import { APPLE_PROFILE_TYPE } from '../../../../core/collectors/roaming/apple-profile.ts'
import type { RoamingDevices } from '../../../../core/collectors/roaming/devices.ts'
import { GUIDES, PLATFORMS, type GuideStep } from '../../../../core/collectors/roaming/guides.ts'
import { createNow } from '../../../../core/runtime/loader/now.ts'
import { useModel, useSession, useTranslate } from '../../../runtime/hooks.ts'
import { Alert } from '../../../ui/controls/alert.tsx'
import { Button } from '../../../ui/controls/button.tsx'
import { CodeBlock } from '../../../ui/controls/code-block.tsx'
import { Row, Stack } from '../../../ui/controls/layout.tsx'
import { Loaded } from '../../../ui/controls/loaded.tsx'
import { Segmented } from '../../../ui/controls/segmented.tsx'
import { Skeleton } from '../../../ui/controls/skeleton.tsx'
import { Text } from '../../../ui/controls/text.tsx'
import { DownloadIcon } from '../../../ui/icons/actions.tsx'
import { useMoment } from '../../../ui/settings/use-moment.ts'
import { token } from '../../../ui/theme/tokens.ts'
import { Progress } from './progress.tsx'

const frame = { padding: 12, border: `1px solid ${token.border}`, borderRadius: token.radius }

function saveProfile(name: string, profile: string): void {
  const href = URL.createObjectURL(new Blob([profile], { type: APPLE_PROFILE_TYPE }))
  // The address is not revoked: Safari reads it only once the person has allowed the download.
  Object.assign(document.createElement('a'), { href, download: `${name}.mobileconfig` }).click()
}

function Step({ text, code, profile, name }: GuideStep & { name: string }): ReactElement {
  const t = useTranslate()
  return (
    <Stack gap={8}>
      <Text>{t(text)}</Text>
      {code && <CodeBlock label={t(code.label)} code={code.lines} />}
      {profile && (
        <Row>
          <Button icon={<DownloadIcon />} onClick={() => saveProfile(name, profile)}>
            {t('Download profile')}
          </Button>
        </Row>
      )}
    </Stack>
  )
}

function FirstQuery({ name, last_seen_at }: RoamingSetup): ReactElement {
  const t = useTranslate()
  const moment = useMoment('short')
  const state = collectorState(last_seen_at, useStore(useSession().shared(createNow)))
  const titles = {
    waiting: t('Waiting for a query from {name}', { name }),
    active: t('{name} is covered', { name }),
    silent: t('No recent query from {name}', { name }),
  }
  return (
    <Progress state={state} title={titles[state]}>
      {last_seen_at
        ? t('Its last query arrived on {time}.', { time: moment(last_seen_at) })
        : t('Open any website on it. This changes by itself.')}
    </Progress>
  )
}

function Instructions(props: { devices: RoamingDevices; setup: RoamingSetup }): ReactElement {
  const { devices, setup } = props
  const t = useTranslate()
  const platform = useStore(devices.$platform)
  const guide = GUIDES[platform](setup)
  const heading = useRef<HTMLElement>(null)
  // It opens away from the button that asked for it.
  useEffect(() => heading.current?.focus(), [])
  const names = {
    windows: 'Windows',
    macos: 'macOS',
    ios: 'iOS',
    android: 'Android',
    browser: t('Browser'),
    other: t('Router or other'),
  }
  const title = t('Set up {device}', { device: setup.name })
  return (
    <Stack role="group" aria-label={title} css={frame}>
      <Row justify="space-between">
        <strong ref={heading} tabIndex={-1} css={{ overflowWrap: 'anywhere', outline: 'none' }}>
          {title}
        </strong>
        <Button variant="ghost" size="small" onClick={() => devices.$opened.set('')}>
          {t('Hide set-up')}
        </Button>
      </Row>
      <Segmented
        label={t('Kind of device')}
        options={PLATFORMS.map((value) => ({ value, label: names[value] }))}
        value={platform}
        onChange={(next) => devices.$platform.set(next)}
      />
      {'lacks' in guide ? (
        <Alert tone="warning">{t(guide.lacks)}</Alert>
      ) : (
        <>
          {guide.steps.map((step) => (
            <Step key={step.text.id} name={setup.name} {...step} />
          ))}
          <Text muted small>
            {t(
              'Keep this private: whoever has it can send queries as this device. Names that only your office’s DNS server knows may stop working on it.',
            )}
          </Text>
        </>
      )}
      <FirstQuery {...setup} />
    </Stack>
  )
}

export function DeviceSetup({
  devices,
  id,
}: {
  devices: RoamingDevices
  id: string
}): ReactElement {
  const watch = useModel(() => devices.watchSetup(id), [devices, id])
  const isRevoked = useStore(watch.$state).error?.status === 404
  useEffect(() => {
    if (isRevoked) devices.$opened.set('')
  }, [isRevoked, devices])
  return (
    <Loaded loader={watch} skeleton={<Skeleton height={240} />}>
      {(setup) => <Instructions devices={devices} setup={setup} />}
    </Loaded>
  )
}
