import { useStore } from '@nanostores/react'
import { useState, type FormEvent, type ReactElement } from 'react'
import { createFilter, createSelection } from '../../../core/threats/dashboard/filter.ts'
import { createNow } from '../../../core/runtime/loader/now.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import {
  customPeriod,
  datesOf,
  MAX_PERIOD_DAYS,
  periodRange,
  selectableYears,
  type Period,
} from '../../../core/format/periods.ts'
import { useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Field } from '../../ui/controls/field.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Select } from '../../ui/controls/select.tsx'

const CUSTOM = 'custom'

const NAMED_PERIODS: Record<Period, Message> = {
  today: msg('Today'),
  yesterday: msg('Yesterday'),
  'last-7-days': msg('Last {days} days', { days: 7 }),
  'last-30-days': msg('Last {days} days', { days: 30 }),
  'last-90-days': msg('Last {days} days', { days: 90 }),
  'week-to-date': msg('Week to date'),
  'last-week': msg('Last week'),
  'month-to-date': msg('Month to date'),
  'last-month': msg('Last month'),
  quarter: msg('This quarter'),
  'last-quarter': msg('Last quarter'),
  year: msg('This year'),
  'last-year': msg('Last year'),
}

type Dates = [from: string, to: string]

/** A custom range that is yet to be applied, and the period that it would replace. */
interface Draft {
  period: Period
  dates?: Dates
}

interface CustomRangeProps {
  dates: Dates
  onType(dates: Dates): void
  /** Returns false for dates that make no period. */
  onApply(period: Period): boolean
}

function CustomRange({ dates: [from, to], onType, onApply }: CustomRangeProps): ReactElement {
  const t = useTranslate()
  const [refused, setRefused] = useState(false)

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    const fields = new FormData(event.currentTarget)
    setRefused(!onApply(customPeriod(String(fields.get('from')), String(fields.get('to')))))
  }

  return (
    <form noValidate css={{ display: 'contents' }} onSubmit={submit}>
      <Field
        type="date"
        name="from"
        label={t('From')}
        value={from}
        onChange={({ target }) => onType([target.value, to])}
      />
      <Field
        type="date"
        name="to"
        label={t('To')}
        value={to}
        onChange={({ target }) => onType([from, target.value])}
      />
      <Button type="submit">{t('Apply')}</Button>
      {refused && (
        <div css={{ flexBasis: '100%', contain: 'inline-size' }}>
          <Alert tone="danger">
            {t('Choose two dates in order that span at most {days} days.', {
              days: MAX_PERIOD_DAYS,
            })}
          </Alert>
        </div>
      )}
    </form>
  )
}

export function PeriodPicker(): ReactElement {
  const t = useTranslate()
  const session = useSession()
  const { $period } = session.shared(createFilter)
  const { period, range, timeZone } = useStore(useModel(createSelection))
  const now = useStore(session.shared(createNow))
  const [kept, setDraft] = useKept<Draft>('custom period')
  const draft = kept?.period === period ? kept : undefined

  const options = [
    ...Object.entries(NAMED_PERIODS).map(([value, name]) => ({ value, label: t(name) })),
    ...selectableYears(timeZone, now).map((year) => ({ value: year, label: year })),
  ]
  const isCustom = draft !== undefined || !options.some(({ value }) => value === period)

  function choose(next: Period): boolean {
    if (!periodRange(next, timeZone, now)) return false
    setDraft(undefined)
    $period.set(next)
    return true
  }

  return (
    <Row part="period-picker" align="end">
      <Select
        label={t('Period')}
        options={[...options, { value: CUSTOM, label: t('Custom range') }]}
        value={isCustom ? CUSTOM : period}
        onChange={({ target: { value } }) =>
          value === CUSTOM ? setDraft({ period }) : choose(value)
        }
      />
      {isCustom && (
        <CustomRange
          dates={draft?.dates ?? (range ? datesOf(range, timeZone) : ['', ''])}
          onType={(dates) => setDraft({ period, dates })}
          onApply={choose}
        />
      )}
    </Row>
  )
}
