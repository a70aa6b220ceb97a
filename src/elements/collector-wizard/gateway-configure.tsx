import type { ReactElement, ReactNode } from 'react'
import type { Gateway } from '../../core/wire/gateways.ts'
import { proofCommand, testCommand } from '../../core/wizard/commands.ts'
import { isReceiving, type GatewaySetup } from '../../core/wizard/gateway-setup.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { Badge } from '../kit/controls/badge.tsx'
import { Button } from '../kit/controls/button.tsx'
import { CodeBlock } from '../kit/controls/code-block.tsx'
import { Row, Stack } from '../kit/controls/layout.tsx'
import { Text } from '../kit/controls/text.tsx'
import { ArrowLeftIcon, PlusIcon } from '../kit/icons/actions.tsx'
import { DoItLater } from './do-it-later.tsx'
import { GatewayStatus } from './gateway-status.tsx'
import type { ScreenProps } from './screen.ts'
import { actions, subtitle } from './styles.ts'

const LOOPBACK = /^(127\.[\d.]+|::1|localhost)$/

interface GatewayConfigureProps extends ScreenProps {
  gateway: Gateway
  setup: GatewaySetup
}

function Task(props: { title: string; text: string; children?: ReactNode }): ReactElement {
  return (
    <Stack gap={12}>
      <Stack gap={4}>
        <h3 css={subtitle}>{props.title}</h3>
        <Text muted>{props.text}</Text>
      </Stack>
      {props.children}
    </Stack>
  )
}

export function GatewayConfigure(props: GatewayConfigureProps): ReactElement {
  const { gateway, setup, firstRun, leave, leaving } = props
  const t = useTranslate()
  const live = isReceiving(gateway)
  const unproven = new Set(gateway.pending_proofs.map(({ address }) => address))
  const { host, port } = gateway.resolver
  const nextStep = LOOPBACK.test(host)
    ? t(
        'Only the server itself can reach this gateway. To serve other machines, its operator must set SONDE_DNS_HOST to an address on your network.',
      )
    : t('Set your router or DNS server to forward queries to {host}, port {port}.', {
        host,
        port: String(port),
      })

  return (
    <Stack gap={24}>
      <Row>
        <strong css={{ overflowWrap: 'anywhere' }}>{gateway.name}</strong>
        {gateway.addresses.map((address) => (
          <Badge key={address} tone={unproven.has(address) ? 'warning' : 'neutral'}>
            {unproven.has(address) ? t('{address} (not proven)', { address }) : address}
          </Badge>
        ))}
      </Row>
      {unproven.size > 0 && (
        <Task
          title={t('Prove that the address is yours')}
          text={t('Queries from a public address are refused until you run this once from it.')}
        >
          {gateway.pending_proofs.map(({ address, name }) => (
            <CodeBlock
              key={address}
              label={t('Run from {address}', { address })}
              code={proofCommand(gateway, name)}
            />
          ))}
        </Task>
      )}
      <Task
        title={t('Send a test query')}
        text={t(
          'Run this on a machine in that network. The name is harmless, and appears on your dashboard as a test threat.',
        )}
      >
        <CodeBlock label={t('Test command')} code={testCommand(gateway)} />
        <GatewayStatus gateway={gateway} />
      </Task>
      {live && <Task title={t('Next, cover the whole network')} text={nextStep} />}
      <Row justify="space-between" css={actions}>
        <Button variant="ghost" icon={<ArrowLeftIcon />} onClick={setup.back}>
          {t('Back')}
        </Button>
        <Row>
          {!firstRun && (
            <Button icon={<PlusIcon />} onClick={setup.addAnother}>
              {t('Add another gateway')}
            </Button>
          )}
          {firstRun && !live ? (
            <DoItLater leave={leave} leaving={leaving} />
          ) : (
            <Button variant={live ? 'primary' : 'secondary'} busy={leaving} onClick={leave}>
              {t('Go to dashboard')}
            </Button>
          )}
        </Row>
      </Row>
    </Stack>
  )
}
