import type { ReactElement } from 'react'
import {
  readLeadFilter,
  writeLeadFilter,
  type LeadFilter,
} from '../../../core/threats/leads/list.ts'
import { useAttribute, useEmit, useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Card } from '../../ui/controls/card.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { usePlanIncludes } from '../../ui/settings/use-plan-includes.ts'
import { NotInPlan } from '../machines/not-in-plan.tsx'
import type { LeadsEvents, LeadsProps } from './definition.ts'
import { Leads, StatePicker } from './list.tsx'

export default function LeadsPage({ filter: given = '' }: Partial<LeadsProps>): ReactElement {
  const t = useTranslate()
  const emit = useEmit<LeadsEvents>()
  const isInPlan = usePlanIncludes('endpoint-detail') ?? true
  const [query, setQuery] = useAttribute('filter', given)
  const { open, dialog } = useDrillDown('leads')
  const filter = readLeadFilter(query)

  function change(changes: Partial<LeadFilter>): void {
    const next = writeLeadFilter({ ...filter, page: 1, ...changes })
    setQuery(next)
    emit('sonde-filter-change', { filter: next })
  }

  return (
    <SettingsPage
      title={t('Leads')}
      description={t('Worth a look, but too weak for an incident. Leads alert nobody.')}
    >
      {isInPlan ? (
        <Card>
          <Stack>
            <Row part="filters" justify="space-between">
              <StatePicker state={filter.state} onChange={(state) => change({ state })} />
              {filter.machine && (
                <Row>
                  <Text muted>{t('Only one machine’s leads are shown.')}</Text>
                  <Button size="small" onClick={() => change({ machine: '' })}>
                    {t('All machines')}
                  </Button>
                </Row>
              )}
            </Row>
            <Leads filter={filter} onPage={(page) => change({ page })} onOpen={open} />
          </Stack>
        </Card>
      ) : (
        <NotInPlan onOpen={open} />
      )}
      {dialog}
    </SettingsPage>
  )
}
