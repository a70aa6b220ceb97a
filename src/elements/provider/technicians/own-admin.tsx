import type { ReactElement } from 'react'
import type { Technicians } from '../../../core/provider/technicians.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Field } from '../../ui/controls/field.tsx'
import { FormDialog } from '../../ui/settings/form-dialog.tsx'
import { useSettingsForm } from '../../ui/settings/use-settings-form.ts'

export function OwnAdminDialog(props: { model: Technicians; onClose(): void }): ReactElement {
  const t = useTranslate()
  const form = useSettingsForm(useModel(props.model.createAdminForm), { email: '' })
  return (
    <FormDialog
      title={t('Invite an admin to your own company')}
      form={form}
      saveLabel={t('Send invitation')}
      onClose={props.onClose}
    >
      <Field type="email" label={t('Email')} {...form.field('email')} />
    </FormDialog>
  )
}
