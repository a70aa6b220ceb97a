import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { plural } from '../../../contract/i18n/message.ts'
import { createAssignForm, createAssignees } from '../../../core/threats/incidents/assignees.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Select } from '../../ui/controls/select.tsx'
import { FormDialog } from '../../ui/settings/form-dialog.tsx'
import { useSettingsForm } from '../../ui/settings/use-settings-form.ts'

interface AssignDialogProps {
  /** Those that it was opened for, by which its draft is kept. */
  ids: string[]
  /** How many it changes, if not all of them. */
  count?: number
  save(assignee: string | null): Promise<void>
  onClose(): void
}

export function AssignDialog(props: AssignDialogProps): ReactElement {
  const { ids, count = ids.length, save, onClose } = props
  const t = useTranslate()
  const { data, error } = useStore(useModel(createAssignees).$state)
  const model = useModel((session) => createAssignForm(session, save))
  const form = useSettingsForm(model, { assignee: data?.me ?? '' }, `assignee of ${ids}`)
  const title = t(plural(count, { one: 'Assign # incident', other: 'Assign # incidents' }))
  const names = data?.assignees.map((name) => ({ value: name, label: name })) ?? []
  // Until the names have come, the form would save its only choice, which is nobody.
  const submit: typeof form.submit = async (element) => data !== undefined && form.submit(element)
  const status = { ...form, submit, failure: form.failure ?? (error && t(error.text)) }
  return (
    <FormDialog title={title} form={status} saveLabel={t('Assign')} onClose={onClose}>
      <Select
        label={t('Assignee')}
        options={[...names, { value: '', label: t('Nobody') }]}
        {...form.field('assignee')}
      />
    </FormDialog>
  )
}
