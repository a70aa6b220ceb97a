import { useStore } from '@nanostores/react'
import type { ReactElement, ReactNode } from 'react'
import { plural } from '../../core/i18n/message.ts'
import type { CustomerDirectory } from '../../core/msp/directory.ts'
import { useTranslate } from '../kit/base/hooks.ts'
import { EmptyState } from '../kit/controls/empty-state.tsx'
import { Field } from '../kit/controls/field.tsx'
import { Row } from '../kit/controls/layout.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Pagination } from '../kit/controls/pagination.tsx'
import { Text } from '../kit/controls/text.tsx'
import { SearchIcon } from '../kit/icons/actions.tsx'
import { ServerIcon } from '../kit/icons/objects.tsx'

interface CustomerSearchProps<Item> {
  directory: CustomerDirectory<Item>
  /** Said when a filter other than the search leaves nobody. */
  emptyTitle?: string
  /** Draws a page that has customers. */
  children(customers: Item[]): ReactNode
}

function NoCustomers({
  search,
  emptyTitle,
}: {
  search: string
  emptyTitle?: string
}): ReactElement {
  const t = useTranslate()
  if (search) {
    const title = t('No customer matches “{search}”', { search })
    return <EmptyState icon={<SearchIcon size={24} />} title={title} />
  }
  if (emptyTitle) return <EmptyState icon={<ServerIcon size={24} />} title={emptyTitle} />
  return (
    <EmptyState icon={<ServerIcon size={24} />} title={t('No customers yet')}>
      {t('Add a company, or request access to one that already uses this service.')}
    </EmptyState>
  )
}

export function CustomerSearch<Item>({
  directory,
  emptyTitle,
  children,
}: CustomerSearchProps<Item>): ReactElement {
  const t = useTranslate()
  const search = useStore(directory.$search)
  const pagination = useStore(directory.list.$state).data?.pagination

  return (
    <>
      <Field
        hideLabel
        type="search"
        label={t('Search customers')}
        placeholder={t('Search by name or external ID')}
        defaultValue={search}
        maxLength={255}
        autoComplete="off"
        onChange={({ target }) => directory.search(target.value)}
      />
      <Loaded loader={directory.list}>
        {({ items }) =>
          items.length > 0 ? (
            children(items)
          ) : (
            <NoCustomers search={search} emptyTitle={emptyTitle} />
          )
        }
      </Loaded>
      <Row justify="space-between">
        <Text small muted role="status">
          {pagination && t(plural(pagination.count, { one: '# customer', other: '# customers' }))}
        </Text>
        {pagination && (
          <Pagination
            page={pagination.page}
            pages={pagination.pages}
            onChange={directory.list.setPage}
          />
        )}
      </Row>
    </>
  )
}
