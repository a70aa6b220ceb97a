import { css } from '@emotion/react'
import { useStore } from '@nanostores/react'
import { useRef, type ReactElement } from 'react'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { CONTACT_TYPES } from '../../../contract/rules/threats.ts'
import {
  EVERY_STATE,
  isNarrowed,
  type IncidentFilter,
} from '../../../core/threats/incidents/filter.ts'
import type { IncidentList } from '../../../core/threats/incidents/list.ts'
import { formatNumber } from '../../../core/format/number-formats.ts'
import { useLanguage, useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Segmented } from '../../ui/controls/segmented.tsx'
import { Select } from '../../ui/controls/select.tsx'
import { CloseIcon } from '../../ui/icons/actions.tsx'
import { TextFilter } from '../../ui/settings/text-filter.tsx'
import { usePlanIncludes } from '../../ui/settings/use-plan-includes.ts'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { FilterChip } from '../../ui/threats/filter-chip.tsx'
import { SEVERITY_NAMES, STATE_NAMES, THREAT_NAMES } from '../../ui/threats/names.ts'
import { useTimes } from './use-times.ts'

const ORDERS = {
  last_contact: msg('Latest contact'),
  first_contact: msg('Newest'),
  contacts: msg('Most contacts'),
}

const grid = css`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(120px, 1fr));
  gap: 12px;
  ${upTo.wide} {
    grid-template-columns: repeat(3, minmax(0, 1fr));
  }
  ${upTo.narrow} {
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
`

interface FiltersProps {
  model: IncidentList
  filter: IncidentFilter
  onChange(filter: Partial<IncidentFilter>): void
}

export function Filters({ model, filter, onChange }: FiltersProps): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  const { exact } = useTimes()
  const hasEndpointDetail = usePlanIncludes('endpoint-detail') ?? true
  const counts = useStore(model.counts.$state).data
  const labels = useStore(model.labels.$state).data ?? []
  const change = (part: Partial<IncidentFilter>): void => onChange({ ...filter, ...part })

  const frame = useRef<HTMLDivElement>(null)

  /** For a button that goes with the filter it removes. */
  function remove(next: Partial<IncidentFilter>): void {
    frame.current?.querySelector('input')?.focus()
    onChange(next)
  }

  function choice(
    key: keyof IncidentFilter,
    label: string,
    names: Record<string, Message | string>,
    unset = t('Any'),
  ): ReactElement {
    const known = new Map(
      Object.entries(names).map(([id, name]) => [id, typeof name === 'string' ? name : t(name)]),
    )
    // A drill-down may name several values at once.
    const value = filter[key]
    const named = value.split(',').map((id) => known.get(id) ?? id)
    const isEveryContact =
      key === 'type' &&
      named.length === CONTACT_TYPES.length &&
      CONTACT_TYPES.every((type) => value.split(',').includes(type))
    const name = isEveryContact ? t('Any in traffic') : named.join(', ')
    const options = new Map([...known, [value, name]]).set('', unset)
    const ids = new Set(['', ...options.keys()])
    return (
      <Select
        label={label}
        value={value}
        options={[...ids].map((id) => ({ value: id, label: options.get(id) ?? id }))}
        onChange={({ target }) => change({ [key]: target.value })}
      />
    )
  }

  const states = Object.entries(STATE_NAMES).map(([value, name]) => ({
    value,
    label: counts ? `${t(name)} ${formatNumber(counts[value] ?? 0, language)}` : t(name),
  }))
  const chosen = useStore(model.machine.$state).data
  const machine = chosen?.name ?? chosen?.address ?? t('One machine')
  const bounds = [filter.from, filter.to].map((bound) => exact(bound) || '…').join(' – ')
  const range = filter.range_of === 'no_contact' ? t('Outside {range}', { range: bounds }) : bounds
  const excluded = labels
    .filter(({ id }) => filter.without_labels.split(',').includes(id))
    .map(({ name }) => name)
  const chip = (key: keyof IncidentFilter, name: string): ReactElement | false =>
    filter[key] !== '' && (
      <FilterChip name={name} onRemove={() => remove({ ...filter, [key]: '' })} />
    )

  return (
    <Stack part="filters">
      <Row css={{ minHeight: 32 }}>
        <Segmented
          label={t('State')}
          options={[...states, { value: EVERY_STATE, label: t('All') }]}
          value={filter.state}
          onChange={(state) => change({ state })}
        />
        {(filter.from || filter.to) && (
          <Button
            size="small"
            aria-label={t('Remove the time range {range}', { range })}
            onClick={() => remove({ ...filter, from: '', to: '', range_of: '' })}
          >
            {range}
            <CloseIcon />
          </Button>
        )}
        {chip('machine', machine)}
        {chip('id', t('One incident'))}
        {chip('without_labels', t('Outside the labels: {names}', { names: excluded.join(', ') }))}
        {isNarrowed(filter) && (
          <Button
            size="small"
            variant="ghost"
            onClick={() => remove({ state: filter.state, order: filter.order })}
          >
            {t('Clear filters')}
          </Button>
        )}
      </Row>
      <div ref={frame} css={grid}>
        <TextFilter label={t('Adversary')} value={filter.q} onChange={(q) => change({ q })} />
        {(hasEndpointDetail || filter.client) && (
          <TextFilter
            label={t('Machine')}
            value={filter.client}
            onChange={(client) => change({ client })}
          />
        )}
        {choice('severity', t('Severity'), SEVERITY_NAMES)}
        {choice('type', t('Threat type'), THREAT_NAMES)}
        {(hasEndpointDetail || filter.labels) &&
          choice(
            'labels',
            t('Label'),
            Object.fromEntries(labels.map(({ id, name }) => [id, name])),
          )}
        {choice('order', t('Sort by'), ORDERS, t('Severity'))}
      </div>
    </Stack>
  )
}
