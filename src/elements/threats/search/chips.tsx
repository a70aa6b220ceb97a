import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { defang } from '../../../contract/rules/defang.ts'
import { dateFormat } from '../../../core/format/date-format.ts'
import { createFilter } from '../../../core/threats/dashboard/filter.ts'
import { createMachineNames } from '../../../core/threats/search/choices.ts'
import type { SearchFilter } from '../../../core/threats/search/filter.ts'
import { MINUTES_AROUND, readInstant } from '../../../core/threats/search/selection.ts'
import { useLanguage, useModel, useSession, useTranslate } from '../../runtime/hooks.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Segmented } from '../../ui/controls/segmented.tsx'
import { CloseIcon } from '../../ui/icons/actions.tsx'

const MINUTES = [1, MINUTES_AROUND, 15, 60]

function Chip({ text, onRemove }: { text: string; onRemove(): void }): ReactElement {
  const t = useTranslate()
  return (
    <Button
      size="small"
      icon={<CloseIcon />}
      aria-label={t('Remove the filter {name}', { name: text })}
      css={{ maxWidth: '100%', overflowWrap: 'anywhere' }}
      onClick={onRemove}
    >
      {text}
    </Button>
  )
}

function MachineChip({ ids, onRemove }: { ids: string; onRemove(): void }): ReactElement {
  const t = useTranslate()
  const names = useModel((session) => createMachineNames(session, ids), [ids])
  const name = useStore(names.$state).data?.join(', ')
  return <Chip text={name ? t('Machine: {name}', { name }) : t('Machine')} onRemove={onRemove} />
}

interface ChipsProps {
  filter: SearchFilter
  onChange(change: SearchFilter): void
}

/** The parts of a filter that come from a link, and have no field. */
export function Chips({ filter, onChange }: ChipsProps): ReactElement | null {
  const t = useTranslate()
  const language = useLanguage()
  const timeZone = useStore(useSession().shared(createFilter).$timeZone)
  const { machine, labels, at, from, to, minutes = String(MINUTES_AROUND) } = filter
  const { adversary, exact_destination: exact } = filter
  if (!machine && !labels && !at && !adversary && !exact) return null

  const format = dateFormat(language, { dateStyle: 'medium', timeStyle: 'medium', timeZone })
  const instant = readInstant(at ?? '')
  return (
    <Row>
      {adversary && (
        <Chip
          text={t('Adversary: {name}', { name: defang(adversary) })}
          onRemove={() => onChange({ adversary: '' })}
        />
      )}
      {exact && (
        <Chip
          text={t('Exactly {name}', { name: defang(exact) })}
          onRemove={() => onChange({ exact_destination: '' })}
        />
      )}
      {machine && <MachineChip ids={machine} onRemove={() => onChange({ machine: '' })} />}
      {labels && <Chip text={t('Labels')} onRemove={() => onChange({ labels: '' })} />}
      {at && (
        <Chip
          text={t('Around {time}', { time: isNaN(instant) ? at : format.format(instant) })}
          onRemove={() => onChange({ at: '', minutes: '' })}
        />
      )}
      {at && !from && !to && (
        <Segmented
          label={t('Minutes before and after')}
          options={MINUTES.map((count) => ({
            value: String(count),
            label: t('± {count} min', { count }),
          }))}
          value={minutes}
          onChange={(value) => onChange({ minutes: value })}
        />
      )}
    </Row>
  )
}
