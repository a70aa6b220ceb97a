import { useStore } from '@nanostores/react'
import type { FormEvent, ReactElement } from 'react'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import type { IncidentCase } from '../../../core/threats/incidents/detail.ts'
import { mayWrite } from '../../../core/runtime/forms/permissions.ts'
import type { IncidentHistoryEntry } from '../../../contract/api/incident-detail.ts'
import { MAX_NOTE_LENGTH } from '../../../contract/api/incidents.ts'
import { useTimes } from '../incidents/use-times.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { useKeptPage } from '../../ui/settings/use-kept-page.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { FocusKeeper } from '../../ui/controls/focus-keeper.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Pagination } from '../../ui/controls/pagination.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { TextArea } from '../../ui/controls/text-area.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { useSettingsForm } from '../../ui/settings/use-settings-form.ts'
import { entries } from './styles.ts'

const EVENTS: Record<IncidentHistoryEntry['action'], Message> = {
  opened: msg('Incident opened'),
  reopened: msg('Incident reopened'),
  muted: msg('Incident muted'),
  closed: msg('Incident closed'),
  commented: msg('Comment'),
  assigned: msg('Assignee changed'),
}

interface HistoryProps {
  model: IncidentCase
  /** The incident's. */
  id: string
}

function CommentForm({ model, id }: HistoryProps): ReactElement {
  const t = useTranslate()
  const form = useSettingsForm(model.comment, { text: '' }, `comment on ${id}`)

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    void form.submit(event.currentTarget)
  }

  return (
    <form part="form" method="post" noValidate onSubmit={submit}>
      <Stack gap={8}>
        <TextArea label={t('Your comment')} maxLength={MAX_NOTE_LENGTH} {...form.field('text')} />
        {form.failure && <Alert tone="danger">{form.failure}</Alert>}
        <Row justify="flex-end">
          <Button type="submit" size="small" busy={form.sending}>
            {t('Add comment')}
          </Button>
        </Row>
      </Stack>
    </form>
  )
}

export function History({ model, id }: HistoryProps): ReactElement {
  const t = useTranslate()
  const { exact } = useTimes()
  const user = useStore(useSession().$user)
  useKeptPage(model.history, `history of ${id}`)
  return (
    <Panel title={t('Comments and history')}>
      {mayWrite(user) && <CommentForm model={model} id={id} />}
      <FocusKeeper>
        <Loaded loader={model.history}>
          {({ items, pagination: { page, pages } }) => (
            <>
              <ul css={entries}>
                {items.map(({ id, action, actor, at, text }) => (
                  <li key={id}>
                    <strong>{t(EVENTS[action])}</strong>
                    <Text muted small>
                      {actor ?? t('Automatic')} · {exact(at)}
                    </Text>
                    {action === 'closed' && !actor && <Text>{t('Its findings were removed')}</Text>}
                    {action === 'assigned' && !text && <Text>{t('Unassigned')}</Text>}
                    {text && <Text css={{ whiteSpace: 'pre-wrap' }}>{text}</Text>}
                  </li>
                ))}
              </ul>
              <Pagination page={page} pages={pages} onChange={model.history.setPage} />
            </>
          )}
        </Loaded>
      </FocusKeeper>
    </Panel>
  )
}
