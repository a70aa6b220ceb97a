import type { ReactElement } from 'react'
import { MAX_REASON_LENGTH, type Inherited, type PolicyKind } from '../../../contract/api/policy.ts'
import { msg, type Message } from '../../../contract/i18n/message.ts'
import { defang } from '../../../contract/rules/defang.ts'
import { createInheritance, type Inheritance } from '../../../core/intel/policy.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Field } from '../../ui/controls/field.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import type { Column } from '../../ui/controls/table.tsx'
import { ActionButton } from '../../ui/settings/action-button.tsx'
import { PagedTable } from '../../ui/settings/paged-table.tsx'
import { SearchField } from '../../ui/settings/search-field.tsx'
import { ExceptionNote, KIND_NAMES, PartName } from './policy-part.tsx'

const STOPS_MATCHING = msg('It stops matching here. The incidents that it found stay.')

const EFFECTS: Record<PolicyKind, Message> = {
  feed: STOPS_MATCHING,
  indicators: STOPS_MATCHING,
  list: STOPS_MATCHING,
  allowed: msg('It can be reported and blocked again.'),
  autopilot: msg('Autopilot is turned off for this company.'),
}

function ExceptionButton(props: { inheritance: Inheritance; part: Inherited }): ReactElement {
  const { inheritance, part } = props
  const t = useTranslate()
  const keptAs = `exception ${part.provider.id} ${part.id}`
  const [reason, setReason] = useKept(keptAs, '')
  const written = part.kind === 'allowed' ? defang(part.name) : part.name
  const name = part.kind === 'indicators' ? t(KIND_NAMES.indicators) : written
  if (part.exception) {
    return (
      <ActionButton
        button={{ 'aria-label': t('Remove exception: {name}', { name }) }}
        title={t('Remove this exception?')}
        confirmLabel={t('Remove exception')}
        perform={() => inheritance.removeException(part)}
      >
        <PartName {...part} />
        <div>{t('It applies to this company again.')}</div>
      </ActionButton>
    )
  }
  return (
    <ActionButton
      button={{ 'aria-label': t('Make exception: {name}', { name }) }}
      keptAs={keptAs}
      onDiscard={() => setReason('')}
      title={t('Make an exception?')}
      confirmLabel={t('Make exception')}
      perform={() => inheritance.addException(part, reason).then(() => setReason(''))}
    >
      <PartName {...part} />
      <div>{t(EFFECTS[part.kind])}</div>
      <Field
        label={t('Reason')}
        hint={t('Optional. {provider} sees it.', { provider: part.provider.name })}
        autoComplete="off"
        maxLength={MAX_REASON_LENGTH}
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
    </ActionButton>
  )
}

/** What the company takes from its providers. Give it a new key for other kinds. */
export function InheritedPanel(props: { kinds: PolicyKind[]; mayChange: boolean }): ReactElement {
  const { kinds, mayChange } = props
  const t = useTranslate()
  const inheritance = useModel((session) => createInheritance(session, kinds))
  const columns: Column<Inherited>[] = [
    { header: t('Name'), cell: (part) => <PartName {...part} /> },
    {
      header: t('Source'),
      cell: ({ provider }) => t('From {provider}', { provider: provider.name }),
    },
    {
      header: t('Status'),
      cell: ({ exception }) =>
        exception ? (
          <div>
            <Badge tone="warning">{t('Exception')}</Badge>
            <ExceptionNote {...exception} />
          </div>
        ) : (
          <Badge tone="success">{t('Inherited')}</Badge>
        ),
    },
  ]
  if (mayChange) {
    columns.push({
      header: t('Actions'),
      align: 'end',
      cell: (part) => <ExceptionButton {...{ inheritance, part }} />,
    })
  }
  return (
    <Panel
      title={t('From your provider')}
      description={t('Your provider manages these. An exception applies to this company alone.')}
      actions={
        kinds.includes('allowed') && (
          <SearchField label={t('Search inherited entries')} $search={inheritance.$search} />
        )
      }
    >
      <PagedTable
        label={t('From your provider')}
        keptAs={`inherited ${kinds}`}
        list={inheritance.list}
        columns={columns}
        rowKey={({ provider, id }) => `${provider.id} ${id}`}
        empty={t('Nothing matches your search.')}
      />
    </Panel>
  )
}
