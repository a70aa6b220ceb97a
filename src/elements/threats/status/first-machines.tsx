import type { ReactElement } from 'react'
import type { Summary } from '../../../contract/api/summary.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Text } from '../../ui/controls/text.tsx'
import { THREAT_NAMES } from '../../ui/threats/names.ts'

const MOST_NAMED = 3

/** Names the machines most at risk, each with its worst threat. */
export function FirstMachines({ attention }: Pick<Summary, 'attention'>): ReactElement {
  const t = useTranslate()
  const named = attention.first
    .flatMap(({ machine, threat_type }) =>
      machine ? `${machine.name ?? machine.client} (${t(THREAT_NAMES[threat_type])})` : [],
    )
    .slice(0, MOST_NAMED)
  const machines = named.join(', ')
  return (
    <Text part="first-machines" css={{ overflowWrap: 'anywhere' }}>
      {named.length < (attention.machines ?? 0)
        ? t('Start with {machines}.', { machines })
        : t('Deal with {machines}.', { machines })}
    </Text>
  )
}
