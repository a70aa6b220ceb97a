import { useId, type ReactElement } from 'react'
import type { AttributeEntry, ElementEntry } from '../../../core/provider/playground/catalogue.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Field } from '../../ui/controls/field.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Select } from '../../ui/controls/select.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { Choice } from './choice.tsx'
import type { Editing } from './editing.ts'
import { LookControls } from './look-controls.tsx'
import * as styles from './styles.ts'

const MAX_VALUE_LENGTH = 2000

/** The manifest is in English, with code between backticks. */
function Description({ id, text }: { id: string; text: string }): ReactElement {
  const [summary = ''] = text.split('\n\n')
  return (
    <Text id={id} muted small lang="en" css={styles.description}>
      {summary.split('`').map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece))}
    </Text>
  )
}

interface AttributeProps extends AttributeEntry {
  value: string
  onChange: (value: string) => void
}

function Attribute({ name, description, choices, value, onChange }: AttributeProps): ReactElement {
  const id = useId()
  const control = {
    label: name,
    value,
    'aria-describedby': id,
    onChange: ({ target }: { target: { value: string } }): void => onChange(target.value),
  }
  // The default is written as no attribute at all.
  const options = choices.map((word, at) => ({ value: at ? word : '', label: word }))
  return (
    <Stack gap={6} css={styles.attribute}>
      {choices.length > 0 ? (
        <Select {...control} options={options} />
      ) : (
        <Field {...control} maxLength={MAX_VALUE_LENGTH} spellCheck={false} autoCapitalize="none" />
      )}
      <Description id={id} text={description} />
    </Stack>
  )
}

interface ElementPanelProps extends Editing {
  entry: ElementEntry
  elements: ElementEntry[]
}

export function ElementPanel({ design, change, entry, elements }: ElementPanelProps): ReactElement {
  const t = useTranslate()
  const id = useId()
  const [shown, setShown] = useKept<'look' | 'attributes'>('playground tab', 'look')
  const values = design.attributes[entry.tag] ?? {}

  function set(name: string, value: string): void {
    change({ attributes: { ...design.attributes, [entry.tag]: { ...values, [name]: value } } })
  }

  const attributes =
    entry.attributes.length === 0 ? (
      <Text muted>{t('This element has no attributes of its own.')}</Text>
    ) : (
      entry.attributes.map((attribute) => (
        <Attribute
          key={`${entry.tag} ${attribute.name}`}
          {...attribute}
          value={values[attribute.name] ?? ''}
          onChange={(value) => set(attribute.name, value)}
        />
      ))
    )

  return (
    <Panel title={t('Element')}>
      <Stack gap={6}>
        <Select
          label={t('Element')}
          hideLabel
          aria-describedby={id}
          options={elements.map(({ tag }) => ({ value: tag, label: tag }))}
          value={entry.tag}
          onChange={({ target }) => change({ tag: target.value })}
        />
        <Description id={id} text={entry.description} />
      </Stack>
      <Choice
        label={t('What to set')}
        hideLabel
        names={{ look: t('Appearance'), attributes: t('Attributes') }}
        value={shown}
        onChange={setShown}
      />
      {shown === 'look' ? <LookControls design={design} change={change} /> : attributes}
    </Panel>
  )
}
