import type { ReactElement } from 'react'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import type { AlertFormat } from '../../../contract/rules/alert-formats.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Checkbox } from '../../ui/controls/checkbox.tsx'
import type { FieldBinding } from '../../ui/settings/use-settings-form.ts'

export const FORMAT_NAMES: Record<AlertFormat, Message> = {
  sonde: msg('Signed JSON'),
  slack: msg('Slack'),
  teams: msg('Microsoft Teams'),
  cef: msg('Syslog (CEF)'),
  mail: msg('Mail to a ticket system'),
}

// The padding leaves room for a focus ring inside the scrolling box.
export const checkList = {
  maxHeight: 240,
  margin: -4,
  padding: 4,
  overflowY: 'auto',
  overflowWrap: 'anywhere',
} as const

export function toggled(ids: number[], id: number): number[] {
  return ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]
}

export function HealthCheckbox({ name, value, onChange }: FieldBinding): ReactElement {
  const t = useTranslate()
  return (
    <Checkbox
      name={name}
      label={t('Also when a collector is silent or a feed fails')}
      checked={value === 'true'}
      onChange={({ target }) => onChange({ target: { value: String(target.checked) } })}
    />
  )
}
