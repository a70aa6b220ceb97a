import { css } from '@emotion/react'
import { useStore } from '@nanostores/react'
import { useRef, type ReactElement } from 'react'
import type { Message } from '../../../contract/i18n/message.ts'
import { defang } from '../../../contract/rules/defang.ts'
import {
  isNarrowed,
  NOBODY,
  readQueueFilter,
  type QueueFilter,
} from '../../../core/provider/queue/filter.ts'
import type { IncidentQueue } from '../../../core/provider/queue/queue.ts'
import { useSession, useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Checkbox } from '../../ui/controls/checkbox.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Segmented } from '../../ui/controls/segmented.tsx'
import { Select } from '../../ui/controls/select.tsx'
import { CloseIcon } from '../../ui/icons/actions.tsx'
import { TextFilter } from '../../ui/settings/text-filter.tsx'
import { SEVERITY_NAMES, STATE_NAMES, THREAT_NAMES } from '../../ui/threats/names.ts'

const grid = css`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(130px, 1fr));
  gap: 12px;
`

interface FiltersProps {
  model: IncidentQueue
  filter: QueueFilter
  onChange(part: Partial<QueueFilter>): void
}

type Names = [value: string, name: string | Message][]

export function Filters({ model, filter, onChange }: FiltersProps): ReactElement {
  const t = useTranslate()
  const user = useStore(useSession().$user)
  const groups = useStore(model.groups.$state).data ?? []
  const people = useStore(model.people.$state).data
  const frame = useRef<HTMLDivElement>(null)
  const customers = user?.supervised_customers ?? []
  const companies = user && customers.length > 0 ? [user.company, ...customers] : []
  const others = people?.assignees.filter((name) => name !== people.me) ?? []

  /** For a button that goes with the filter it removes. */
  function remove(part: Partial<QueueFilter>): void {
    frame.current?.querySelector('input')?.focus()
    onChange(part)
  }

  function choice(key: keyof QueueFilter, label: string, names: Names): ReactElement | false {
    const value = filter[key]
    // A link may name a value that is not among the choices.
    const choices = new Map<string, string | Message>([['', t('Any')], ...names])
    if (!choices.has(value)) choices.set(value, value)
    const options = [...choices].map(([id, name]) => ({
      value: id,
      label: typeof name === 'string' ? name : t(name),
    }))
    return (
      options.length > 1 && (
        <Select
          label={label}
          value={value}
          options={options}
          onChange={({ target }) => onChange({ [key]: target.value })}
        />
      )
    )
  }

  const adversary = defang(filter.adversary)
  return (
    <Stack part="filters">
      <Row gap={12} css={{ minHeight: 32 }}>
        <Segmented
          label={t('State')}
          options={Object.entries(STATE_NAMES).map(([value, name]) => ({ value, label: t(name) }))}
          value={filter.state || 'open'}
          onChange={(state) => onChange({ state: state === 'open' ? '' : state })}
        />
        {companies.length > 0 && (
          <Checkbox
            label={t('At several customers')}
            checked={filter.shared === 'true'}
            onChange={({ target }) => onChange({ shared: target.checked ? 'true' : '' })}
          />
        )}
        {adversary && (
          <Button
            size="small"
            aria-label={t('Remove the filter: {name}', { name: adversary })}
            css={{ overflowWrap: 'anywhere' }}
            onClick={() => remove({ adversary: '' })}
          >
            {adversary}
            <CloseIcon />
          </Button>
        )}
        {isNarrowed(filter) && (
          <Button
            size="small"
            variant="ghost"
            onClick={() => remove({ ...readQueueFilter(''), state: filter.state })}
          >
            {t('Clear filters')}
          </Button>
        )}
      </Row>
      <div ref={frame} css={grid}>
        <TextFilter label={t('Search')} value={filter.q} onChange={(q) => onChange({ q })} />
        {choice(
          'company',
          t('Customer'),
          companies.map(({ uuid, name }) => [uuid, name]),
        )}
        {choice(
          'group',
          t('Group'),
          groups.map(({ id, name }) => [String(id), name]),
        )}
        {choice('severity', t('Severity'), Object.entries(SEVERITY_NAMES))}
        {choice('type', t('Threat type'), Object.entries(THREAT_NAMES))}
        {choice('assignee', t('Assignee'), [
          ...(people ? [[people.me, t('Me')] as Names[number]] : []),
          [NOBODY, t('Unassigned')],
          ...others.map((name): Names[number] => [name, name]),
        ])}
      </div>
    </Stack>
  )
}
