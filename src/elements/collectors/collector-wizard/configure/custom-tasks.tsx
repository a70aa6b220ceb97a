import { useState, type ReactElement } from 'react'
import type { WatchedCollector } from '../../../../core/collectors/wizard/collector-watch.ts'
import { customExample } from '../../../../core/collectors/wizard/custom-example.ts'
import { useSession, useTranslate } from '../../../runtime/hooks.ts'
import { CodeBlock } from '../../../ui/controls/code-block.tsx'
import { Arrivals } from './arrivals.tsx'
import { Proof } from './proof.tsx'
import { Task } from './task.tsx'

export function CustomTasks(props: WatchedCollector): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const [openedAt] = useState(() => session.environment.clock.now())
  const example = customExample(session.$apiUrl.get() ?? '', props.collector, openedAt)
  return (
    <>
      {example && (
        <>
          <Task
            title={t('Send records')}
            text={t('Post a JSON array here, with the collector key of your company as “key”.')}
          >
            <CodeBlock label={t('Collector URL')} code={example.url} />
          </Task>
          <Task
            title={t('Prove the whole path')}
            text={t('Set SONDE_COLLECTOR_KEY to that key, then run this to send one test record.')}
          >
            <CodeBlock label={t('Test command')} code={example.command} />
            <Proof {...props} />
          </Task>
        </>
      )}
      <Arrivals {...props} />
    </>
  )
}
