import { css } from '@emotion/react'
import { useId, type ReactElement } from 'react'
import type { ColumnQuestion } from '../../../contract/api/uploads.ts'
import { plural } from '../../../contract/i18n/message.ts'
import { COLUMN_MEANINGS, type ColumnMapping } from '../../../contract/rules/log-columns.ts'
import {
  answerTo,
  isComplete,
  withMeaning,
  type TableColumn,
} from '../../../core/collectors/uploads/column-choice.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Alert } from '../../ui/controls/alert.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { Stack } from '../../ui/controls/layout.tsx'
import { Select } from '../../ui/controls/select.tsx'
import { Table } from '../../ui/controls/table.tsx'
import { folding } from '../../ui/theme/folding.ts'
import { MEANING_NAMES } from './meaning-names.ts'

interface ColumnsFormProps {
  /** The uploaded file's. */
  name: string
  question: ColumnQuestion
  onConfirm(columns: ColumnMapping): void
  onCancel(): void
}

const grid = css`
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(220px, 100%), 1fr));
  align-items: start;
  gap: 12px;
  overflow-wrap: anywhere;
`

/** Shows a table's first rows as they would be read, and lets each column's meaning be changed. */
export default function ColumnsForm({
  name,
  question,
  onConfirm,
  onCancel,
}: ColumnsFormProps): ReactElement {
  const t = useTranslate()
  const titleId = useId()
  // They are there again when the same table is chosen after a reload.
  const table = JSON.stringify([name, question.file, question.columns.map((column) => column.name)])
  const [meanings, setMeanings] = useKept<TableColumn['meaning'][]>(`columns of ${table}`)
  const columns = question.columns.map((column, index) => ({
    ...column,
    meaning: meanings?.[index] ?? column.meaning,
  }))
  const doubtful = columns.filter((column) => column.doubtful)
  const others = columns.filter((column) => !column.doubtful)
  const read = COLUMN_MEANINGS.flatMap((meaning) =>
    columns.filter((column) => column.meaning === meaning && meaning !== 'ignore'),
  )
  const options = COLUMN_MEANINGS.map((value) => ({ value, label: t(MEANING_NAMES[value]) }))

  function confirm(): void {
    setMeanings(undefined)
    onConfirm(answerTo(question, columns))
  }

  function cancel(): void {
    setMeanings(undefined)
    onCancel()
  }

  const choice = (column: TableColumn): ReactElement => (
    <Select
      key={column.name}
      label={column.name}
      hint={[...new Set(column.values)].filter(Boolean).slice(0, 2).join(', ')}
      options={options}
      value={column.meaning}
      onChange={({ target }) => {
        const meaning = COLUMN_MEANINGS.find((known) => known === target.value)
        if (meaning)
          setMeanings(withMeaning(columns, column.name, meaning).map((one) => one.meaning))
      }}
    />
  )

  return (
    <div role="group" aria-labelledby={titleId}>
      <Stack>
        <div id={titleId}>
          <Alert
            tone="warning"
            title={t('Check the columns of {name}', {
              name: question.file ? `${name}/${question.file}` : name,
            })}
          >
            {t('They can be read in more than one way. Nothing is stored until you confirm them.')}
          </Alert>
        </div>
        <div css={grid}>{doubtful.map(choice)}</div>
        {others.length > 0 && (
          <details css={folding}>
            <summary css={{ paddingBlock: 4, cursor: 'pointer' }}>
              {t(plural(others.length, { one: '# other column', other: '# other columns' }))}
            </summary>
            <div css={[grid, { marginTop: 8 }]}>{others.map(choice)}</div>
          </details>
        )}
        <Table
          label={t('The first rows, as they will be read')}
          columns={read.map(({ meaning, values }) => ({
            header: t(MEANING_NAMES[meaning]),
            cell: (row: number) => values[row],
          }))}
          rows={[...(read[0]?.values.keys() ?? [])]}
          rowKey={(row) => row}
        />
        {!isComplete(columns) && (
          <Alert tone="danger">{t('Choose a time, a client and a destination.')}</Alert>
        )}
        <div css={{ display: 'flex', flexWrap: 'wrap', gap: 8 }}>
          <Button variant="primary" disabled={!isComplete(columns)} onClick={confirm}>
            {t('Upload with these columns')}
          </Button>
          <Button onClick={cancel}>{t('Cancel')}</Button>
        </div>
      </Stack>
    </div>
  )
}
