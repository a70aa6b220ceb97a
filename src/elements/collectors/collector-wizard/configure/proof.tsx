import type { ReactElement } from 'react'
import type { WatchedCollector } from '../../../../core/collectors/wizard/collector-watch.ts'
import { useTranslate } from '../../../runtime/hooks.ts'
import { useMoment } from '../../../ui/settings/use-moment.ts'
import { Progress } from './progress.tsx'
import { useFlow } from './use-flow.ts'

/** Whether a test name or address has come the whole way. */
export function Proof({ collector, diagnostics: { test } }: WatchedCollector): ReactElement {
  const t = useTranslate()
  const moment = useMoment('short')
  const flow = useFlow(collector)
  const state = test ? (flow === 'silent' ? flow : 'active') : 'waiting'
  const titles = {
    waiting: t('Waiting for the test'),
    active: t('Collector verified'),
    silent: t('Verified earlier, but silent now'),
  }
  return (
    <Progress state={state} title={titles[state]}>
      {test
        ? t('The test from {client} was recognised as a threat on {time}.', {
            client: test.client,
            time: moment(test.at),
          })
        : t('The test is harmless, and appears on your dashboard as a test threat.')}
    </Progress>
  )
}
