import type { ReactElement } from 'react'
import { msg, plural, type Message } from '../../../contract/i18n/message.ts'
import { createReasonForm } from '../../../core/threats/incidents/reason-form.ts'
import type { IncidentState } from '../../../contract/rules/incidents.ts'
import { MAX_NOTE_LENGTH } from '../../../contract/api/incidents.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { TextArea } from '../../ui/controls/text-area.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { FormDialog } from '../../ui/settings/form-dialog.tsx'
import { useSettingsForm } from '../../ui/settings/use-settings-form.ts'

interface Change {
  verb: Message
  title(count: number): Message
  effect: Message
}

export const CHANGES: Record<IncidentState, Change> = {
  open: {
    verb: msg('Reopen'),
    title: (count) => plural(count, { one: 'Reopen # incident', other: 'Reopen # incidents' }),
    effect: msg('A reopened incident counts on the dashboard again.'),
  },
  muted: {
    verb: msg('Mute'),
    title: (count) => plural(count, { one: 'Mute # incident', other: 'Mute # incidents' }),
    effect: msg('New contacts are still recorded, but nobody is notified.'),
  },
  closed: {
    verb: msg('Close'),
    title: (count) => plural(count, { one: 'Close # incident', other: 'Close # incidents' }),
    effect: msg('A new contact reopens a closed incident and notifies you.'),
  },
}

interface StateDialogProps {
  state: IncidentState
  /** Those that it was opened for, by which its draft is kept. */
  ids: string[]
  /** How many it changes, if not all of them. */
  count?: number
  save(reason?: string): Promise<void>
  onClose(): void
}

export function StateDialog(props: StateDialogProps): ReactElement {
  const { state, ids, count = ids.length, save, onClose } = props
  const t = useTranslate()
  const model = useModel((session) => createReasonForm(session, state, save))
  const form = useSettingsForm(model, { reason: '' }, `${state} ${ids}`)
  const title = t(CHANGES[state].title(count))
  return (
    <FormDialog title={title} form={form} saveLabel={title} onClose={onClose}>
      <Text muted>{t(CHANGES[state].effect)}</Text>
      <TextArea
        label={state === 'muted' ? t('Reason') : t('Reason (optional)')}
        maxLength={MAX_NOTE_LENGTH}
        {...form.field('reason')}
      />
    </FormDialog>
  )
}
