import { useStore } from '@nanostores/react'
import { useLayoutEffect, useState, type ReactElement } from 'react'
import {
  readFilter,
  readPage,
  writeFilter,
  type IncidentFilter,
} from '../../../core/threats/incidents/filter.ts'
import { createIncidentList } from '../../../core/threats/incidents/list.ts'
import { createAction } from '../../../core/runtime/forms/action.ts'
import { useEmit, useHost, useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { useKeptStore } from '../../runtime/kept.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Card } from '../../ui/controls/card.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { DownloadIcon } from '../../ui/icons/actions.tsx'
import { SettingsPage } from '../../ui/settings/page.tsx'
import { saveCsv } from '../../ui/threats/save-csv.ts'
import type { IncidentsEvents, IncidentsProps } from './definition.ts'
import { Filters } from './filters.tsx'
import { Results } from './results.tsx'

export default function IncidentsPage({ filter = '' }: Partial<IncidentsProps>): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const emit = useEmit<IncidentsEvents>()
  const { open, dialog } = useDrillDown('incidents')
  const host = useHost()
  const [{ given, query }, setShown] = useState({ given: filter, query: filter })
  if (given !== filter) setShown({ given: filter, query: filter })
  const model = useModel(() => createIncidentList(session, query))
  useLayoutEffect(() => model.setFilter(query), [model, query])
  // After the filter, whose change drops the ticks of the rows before.
  useKeptStore(
    `ticked incidents ${writeFilter(readFilter(query))} ${readPage(query)}`,
    model.$ticked,
  )

  const download = useModel(() =>
    createAction(session, async () => {
      const { file_name, csv } = await model.exportCsv()
      saveCsv(file_name, csv)
    }),
  )
  const { busy, error } = useStore(download.$state)

  function changeFilter(next: Partial<IncidentFilter>, page = 1): void {
    const written = writeFilter({ ...next, page: page > 1 ? String(page) : '' })
    setShown({ given, query: written })
    // The list may have fallen back from the page that the query names.
    if (written === query) model.setFilter(query)
    // In a drill-down dialog the host is another tag, with a filter of its own.
    if (host.localName !== 'sonde-incidents') return
    host.setAttribute('filter', written)
    emit('sonde-filter-change', { filter: written })
  }

  return (
    <SettingsPage
      title={t('Incidents')}
      description={t('Each adversary that was found, and the machines it reached')}
      actions={
        <Button icon={<DownloadIcon />} busy={busy} onClick={() => void download.run()}>
          {t('Export CSV')}
        </Button>
      }
    >
      {error && <Alert tone="danger">{session.translate(error.text)}</Alert>}
      <Card>
        <Stack>
          <Filters model={model} filter={readFilter(query)} onChange={changeFilter} />
          <Results
            model={model}
            onOpen={open}
            onTurn={(page) => changeFilter(readFilter(query), page)}
          />
        </Stack>
      </Card>
      {dialog}
    </SettingsPage>
  )
}
