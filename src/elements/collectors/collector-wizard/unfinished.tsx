import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { openSetupAt } from '../../../core/collectors/wizard/setup-steps.ts'
import { createUnfinished, type Unfinished } from '../../../core/collectors/wizard/unfinished.ts'
import { useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Link } from '../../ui/controls/link.tsx'
import type { ScreenProps } from './screen.ts'

export function UnfinishedSetups({ prefix, go }: ScreenProps): ReactElement | null {
  const t = useTranslate()
  const session = useSession()
  const { data = [] } = useStore(useModel(createUnfinished).$state)
  if (data.length === 0) return null

  function resume({ id, flow, screen, state }: Unfinished): void {
    openSetupAt(session, flow, id)
    go(`${prefix}/${screen}`, state)
  }

  return (
    <Alert tone="info" title={t('Waiting for data')}>
      <Stack gap={8} align="flex-start" css={{ overflowWrap: 'anywhere' }}>
        {data.map((one) => (
          <Link key={one.id} onClick={() => resume(one)}>
            {t('Continue setting up {name}', { name: one.name })}
          </Link>
        ))}
      </Stack>
    </Alert>
  )
}
