import { type ReactElement } from 'react'
import type { Routing } from '../../../contract/api/webhooks.ts'
import { SEVERITIES, type Severity } from '../../../contract/rules/incidents.ts'
import type { Audience, Named } from '../../../core/intel/alert-audience.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Checkbox } from '../../ui/controls/checkbox.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Select } from '../../ui/controls/select.tsx'
import { Text } from '../../ui/controls/text.tsx'
import type { FieldBinding } from '../../ui/settings/use-settings-form.ts'
import { SEVERITY_NAMES } from '../../ui/threats/names.ts'
import { checkList, toggled } from './alert-fields.tsx'

const LISTED_NAMES = 8
const wideField = { flex: 1, minWidth: 0, overflowWrap: 'anywhere' } as const
const NO_CUSTOMERS: Routing = {
  own: true,
  all_customers: false,
  group_ids: [],
  company_ids: [],
  exceptions: [],
}

const nameOf = (all: Named[], id: number): string =>
  all.find((one) => one.id === id)?.name ?? `#${id}`

interface ChoicesProps {
  label: string
  all: Named[]
  chosen: number[]
  onChange(chosen: number[]): void
}

function Choices({ label, all, chosen, onChange }: ChoicesProps): ReactElement | null {
  if (all.length === 0) return null
  return (
    <Stack role="group" aria-label={label} gap={6}>
      <Text css={{ fontWeight: 500 }}>{label}</Text>
      <div css={checkList}>
        {all.map(({ id, name }) => (
          <Checkbox
            key={id}
            label={name}
            checked={chosen.includes(id)}
            onChange={() => onChange(toggled(chosen, id))}
          />
        ))}
      </div>
    </Stack>
  )
}

interface ExceptionsProps {
  customers: Named[]
  /** The customer to add next. */
  next: FieldBinding
  exceptions: Routing['exceptions']
  onChange(exceptions: Routing['exceptions']): void
}

function Exceptions({ customers, next, exceptions, onChange }: ExceptionsProps): ReactElement {
  const t = useTranslate()
  const levels = [
    { value: '', label: t('No alerts') },
    ...SEVERITIES.map((value) => ({
      value,
      label: t('{severity} or above', { severity: t(SEVERITY_NAMES[value]) }),
    })),
  ]
  const others = customers
    .filter(({ id }) => !exceptions.some(({ company_id }) => company_id === id))
    .map(({ id, name }) => ({ value: String(id), label: name }))

  function add(): void {
    onChange([...exceptions, { company_id: Number(next.value), lowest_severity: null }])
    next.onChange({ target: { value: '' } })
  }

  function setLevel(id: number, level: string): void {
    const lowest_severity = (level || null) as Severity | null
    onChange(exceptions.map((one) => (one.company_id === id ? { ...one, lowest_severity } : one)))
  }

  return (
    <>
      <Row css={{ alignItems: 'flex-end' }}>
        <div css={wideField}>
          <Select
            label={t('Add an exception')}
            value={next.value}
            options={[{ value: '', label: t('Choose a customer') }, ...others]}
            onChange={next.onChange}
          />
        </div>
        <Button disabled={!others.some(({ value }) => value === next.value)} onClick={add}>
          {t('Add')}
        </Button>
      </Row>
      {exceptions.map(({ company_id: id, lowest_severity }) => {
        const name = nameOf(customers, id)
        return (
          <Row key={id} css={{ alignItems: 'flex-end' }}>
            <div css={wideField}>
              <Select
                label={t('Exception for {name}', { name })}
                value={lowest_severity ?? ''}
                options={levels}
                onChange={({ target }) => setLevel(id, target.value)}
              />
            </div>
            <Button
              aria-label={t('Remove {name}', { name })}
              onClick={() => onChange(exceptions.filter((one) => one.company_id !== id))}
            >
              {t('Remove')}
            </Button>
          </Row>
        )
      })}
    </>
  )
}

/** Its value is the routing as JSON, or empty for the company's own alerts alone. */
export function RoutingField({
  audience,
  next,
  ...field
}: FieldBinding & { audience: Audience; next: FieldBinding }): ReactElement {
  const t = useTranslate()
  const routing = field.value ? (JSON.parse(field.value) as Routing) : undefined
  const set = (value: string): void => field.onChange({ target: { value } })
  const change = (part: Partial<Routing>): void =>
    set(JSON.stringify({ ...NO_CUSTOMERS, ...routing, ...part }))
  const scope = routing?.all_customers ? 'all' : 'chosen'
  return (
    <>
      <Select
        name={field.name}
        label={t('Customers’ alerts')}
        value={routing ? scope : ''}
        options={[
          { value: '', label: t('No customers') },
          { value: 'all', label: t('All customers') },
          { value: 'chosen', label: t('Chosen groups and customers') },
        ]}
        onChange={({ target: { value } }) =>
          value ? change({ all_customers: value === 'all' }) : set('')
        }
      />
      {routing && !routing.all_customers && (
        <>
          <Choices
            label={t('Groups')}
            all={audience.groups}
            chosen={routing.group_ids}
            onChange={(group_ids) => change({ group_ids })}
          />
          <Choices
            label={t('Customers')}
            all={audience.customers}
            chosen={routing.company_ids}
            onChange={(company_ids) => change({ company_ids })}
          />
        </>
      )}
      {routing && (
        <>
          <Checkbox
            label={t('Your own company’s alerts too')}
            checked={routing.own}
            onChange={() => change({ own: !routing.own })}
          />
          <Exceptions
            customers={audience.customers}
            next={next}
            exceptions={routing.exceptions}
            onChange={(exceptions) => change({ exceptions })}
          />
        </>
      )}
      {field.error && <Alert tone="danger">{field.error}</Alert>}
    </>
  )
}

function shortList(names: string[]): string {
  const more = names.length - LISTED_NAMES
  return names.slice(0, LISTED_NAMES).join(', ') + (more > 0 ? ` (+${more})` : '')
}

export function RoutingSummary({
  routing,
  audience,
}: {
  routing: Routing
  audience: Audience
}): ReactElement {
  const t = useTranslate()
  const { groups, customers } = audience
  const chosen = routing.all_customers
    ? [t('All customers')]
    : [
        ...routing.group_ids.map((id) => nameOf(groups, id)),
        ...routing.company_ids.map((id) => nameOf(customers, id)),
      ]
  if (routing.own) chosen.unshift(t('Your company'))
  const exceptions = routing.exceptions.map(({ company_id, lowest_severity }) => {
    const level = lowest_severity ? t(SEVERITY_NAMES[lowest_severity]) : t('No alerts')
    return `${nameOf(customers, company_id)} (${level})`
  })
  return (
    <>
      <Text small>
        {t('Alerts of: {names}', { names: shortList(chosen) || t('No customers') })}
      </Text>
      {exceptions.length > 0 && (
        <Text small>{t('Exceptions: {names}', { names: shortList(exceptions) })}</Text>
      )}
    </>
  )
}
