import type { ReactElement } from 'react'
import { GRACE_DAYS } from '../../../contract/api/departures.ts'
import type { Form } from '../../../core/runtime/forms/form.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Field } from '../../ui/controls/field.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { useKeptForm } from '../../ui/forms/use-kept-form.ts'
import { PromptDialog } from './prompt-dialog.tsx'

interface DeletionDialogProps {
  name: string
  createForm(): Form<'name'>
  onDone(): void
  onClose(): void
}

export function DeletionDialog({
  name,
  createForm,
  onDone,
  onClose,
}: DeletionDialogProps): ReactElement {
  const t = useTranslate()
  const form = useKeptForm(`deletion of ${name}`, createForm, onDone)
  return (
    <PromptDialog
      danger
      title={t('Delete {name}?', { name })}
      submitLabel={t('Schedule deletion')}
      form={form}
      onClose={onClose}
    >
      <Text muted>
        {t(
          'In {days} days the company is deleted for good, with its users and all of its data. Until then it works as before, and you can cancel.',
          { days: GRACE_DAYS },
        )}
      </Text>
      <Field label={t('Type the company’s name to confirm')} {...form.field('name')} />
    </PromptDialog>
  )
}
