import type { ReactElement } from 'react'
import type { Webhook } from '../../../contract/api/webhooks.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { ALERT_FORMATS, formatOf, type AlertFormat } from '../../../contract/rules/alert-formats.ts'
import type { Audience } from '../../../core/intel/alert-audience.ts'
import type { Webhooks } from '../../../core/intel/webhooks.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Field } from '../../ui/controls/field.tsx'
import { Select } from '../../ui/controls/select.tsx'
import { FormDialog } from '../../ui/settings/form-dialog.tsx'
import { useSettingsForm } from '../../ui/settings/use-settings-form.ts'
import { FORMAT_NAMES, HealthCheckbox } from './alert-fields.tsx'
import { RoutingField } from './alert-routing.tsx'
import { LowestSeveritySelect, UrlField, VERBATIM } from './fields.tsx'

const HINTS: Record<AlertFormat, Message> = {
  sonde: msg('Events are posted here as JSON.'),
  slack: msg('The URL of a Slack incoming webhook.'),
  teams: msg('The URL of a Teams workflow that posts webhook alerts to a channel.'),
  cef: msg('For example, tls://siem.example:6514. It can also start with tcp:// or udp://.'),
  mail: msg('Unless it is a user’s address, it is sent a code that you must enter here.'),
}

interface DialogProps {
  webhooks: Webhooks
  onClose(): void
}

interface WebhookDialogProps extends DialogProps {
  webhook?: Webhook
  /** Only a customer manager has one. */
  audience?: Audience | null
}

export function WebhookDialog({
  webhooks,
  webhook,
  audience,
  onClose,
}: WebhookDialogProps): ReactElement {
  const t = useTranslate()
  const form = useSettingsForm(
    useModel(() => webhooks.createForm(webhook?.id)),
    {
      name: webhook?.name ?? '',
      format: '',
      url: '',
      lowest_severity: webhook?.lowest_severity ?? 'low',
      health: String(webhook?.health ?? true),
      routing: webhook?.routing ? JSON.stringify(webhook.routing) : '',
      next_exception: '',
    },
    `channel ${webhook?.id}`,
    ['url'],
  )
  const chosen = form.values.format as AlertFormat | ''
  const implied = formatOf(form.values.url) ?? webhook?.format ?? 'sonde'
  const format = chosen || implied
  const formats = [
    { value: '', label: t('Automatic: {format}', { format: t(FORMAT_NAMES[implied]) }) },
    ...ALERT_FORMATS.map((value) => ({ value, label: t(FORMAT_NAMES[value]) })),
  ]
  return (
    <FormDialog
      title={webhook ? t('Edit {name}', { name: webhook.name }) : t('Add a channel')}
      {...{ form, onClose }}
    >
      <Field label={t('Name')} autoComplete="off" {...form.field('name')} />
      <Select label={t('Format')} options={formats} {...form.field('format')} />
      {(chosen || webhook?.format) === 'mail' ? (
        <Field
          inputMode="email"
          label={t('Mail address')}
          placeholder={webhook?.format === 'mail' ? webhook.origin : undefined}
          hint={t(HINTS.mail)}
          {...VERBATIM}
          {...form.field('url')}
        />
      ) : (
        <UrlField storedHost={webhook?.origin} hint={t(HINTS[format])} {...form.field('url')} />
      )}
      <LowestSeveritySelect {...form.field('lowest_severity')} />
      <HealthCheckbox {...form.field('health')} />
      {audience && (
        <RoutingField
          audience={audience}
          next={form.field('next_exception')}
          {...form.field('routing')}
        />
      )}
    </FormDialog>
  )
}

export function CodeDialog({
  webhooks,
  webhook,
  onClose,
}: DialogProps & { webhook: Webhook }): ReactElement {
  const t = useTranslate()
  const form = useSettingsForm(
    useModel(() => webhooks.createCodeForm(webhook.id)),
    { code: '' },
  )
  return (
    <FormDialog title={t('Enter the code')} {...{ form, onClose }}>
      <Field
        label={t('Code')}
        hint={t('It is in the mail to {address}.', { address: webhook.origin })}
        {...VERBATIM}
        {...form.field('code')}
      />
    </FormDialog>
  )
}
