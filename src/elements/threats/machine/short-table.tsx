import { type Key, type ReactElement } from 'react'
import { useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Table, type Column } from '../../ui/controls/table.tsx'
import { Text } from '../../ui/controls/text.tsx'

const SHOWN = 5

interface ShortTableProps<Item> {
  label: string
  columns: Column<Item>[]
  rows: Item[]
  rowKey(item: Item): Key
  empty: string
}

/** Its first rows, and the rest on request, so that the panels below stay in reach. */
export function ShortTable<Item>({ rows, empty, ...table }: ShortTableProps<Item>): ReactElement {
  const t = useTranslate()
  const [isWhole, setWhole] = useKept(`whole table ${table.label}`, false)
  if (rows.length === 0) return <Text muted>{empty}</Text>
  return (
    <>
      <Table rows={isWhole ? rows : rows.slice(0, SHOWN)} {...table} />
      {rows.length > SHOWN && (
        <Row>
          <Button size="small" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
            {isWhole ? t('Show fewer') : t('Show {count} more', { count: rows.length - SHOWN })}
          </Button>
        </Row>
      )}
    </>
  )
}
