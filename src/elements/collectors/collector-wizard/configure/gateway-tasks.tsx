import type { ReactElement } from 'react'
import type { Gateway } from '../../../../contract/api/gateways.ts'
import type { WatchedCollector } from '../../../../core/collectors/wizard/collector-watch.ts'
import { proofCommand, testCommand } from '../../../../core/collectors/wizard/commands.ts'
import { useTranslate } from '../../../runtime/hooks.ts'
import { Badge } from '../../../ui/controls/badge.tsx'
import { CodeBlock } from '../../../ui/controls/code-block.tsx'
import { Row } from '../../../ui/controls/layout.tsx'
import { RoamingTask } from './roaming-task.tsx'
import { Arrivals } from './arrivals.tsx'
import { GrantTask } from './grant-task.tsx'
import { Proof } from './proof.tsx'
import { Task } from './task.tsx'

const LOOPBACK = /^(127\.[\d.]+|::1|localhost)$/

export function GatewayTasks(props: WatchedCollector & { gateway: Gateway }): ReactElement {
  const { gateway, diagnostics } = props
  const t = useTranslate()
  const unproven = new Set(gateway.pending_proofs.map(({ address }) => address))
  const { host, port } = gateway.resolver
  const hasAddresses = gateway.addresses.length > 0
  const waiting = new Set(gateway.pending_grants)
  function describe(address: string): string {
    if (waiting.has(address)) return t('{address} (not granted)', { address })
    return unproven.has(address) ? t('{address} (not proven)', { address }) : address
  }
  const nextStep = LOOPBACK.test(host)
    ? t(
        'Only the server itself can reach this gateway. To serve other machines, its operator must set SONDE_DNS_HOST to an address on your network.',
      )
    : t('Set your router or DNS server to forward queries to {host}, port {port}.', {
        host,
        port: String(port),
      })

  return (
    <>
      <Row>
        <strong css={{ overflowWrap: 'anywhere' }}>{gateway.name}</strong>
        {gateway.addresses.map((address) => (
          <Badge
            key={address}
            tone={unproven.has(address) || waiting.has(address) ? 'warning' : 'neutral'}
          >
            {describe(address)}
          </Badge>
        ))}
      </Row>
      {waiting.size > 0 && <GrantTask gateway={gateway} />}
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
      {hasAddresses ? (
        <Task title={t('Send a test query')} text={t('Run this on a machine in that network.')}>
          <CodeBlock label={t('Test command')} code={testCommand(gateway)} />
          <Proof {...props} />
        </Task>
      ) : (
        <RoamingTask gateway={gateway} />
      )}
      <Arrivals {...props} />
      {hasAddresses && diagnostics.events > 0 && (
        <Task title={t('Next, cover the whole network')} text={nextStep} />
      )}
      {hasAddresses && <RoamingTask gateway={gateway} />}
    </>
  )
}
