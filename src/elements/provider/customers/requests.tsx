import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import type { Customers } from '../../../core/provider/customers/customers.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { useKeptPage } from '../../ui/settings/use-kept-page.ts'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Pagination } from '../../ui/controls/pagination.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { ConfirmedAction } from '../../settings/supervision/confirmed-action.tsx'
import { Entry, useDate } from '../../ui/settings/entry.tsx'

export function SentRequests({ customers }: { customers: Customers }): ReactElement | null {
  const t = useTranslate()
  const date = useDate()
  const { requests } = customers
  useKeptPage(requests, 'requests for access')
  const { status, data } = useStore(requests.$state)
  if (status === 'loading' || data?.pagination.count === 0) return null

  return (
    <Panel title={t('Requests for access')} description={t('Not accepted yet')}>
      <Loaded loader={requests}>
        {({ items, pagination }) => (
          <>
            <ul aria-label={t('Requests for access')} css={{ padding: 0 }}>
              {items.map(({ id, email, expires_at }) => (
                <Entry
                  key={id}
                  name={email}
                  detail={t('Expires on {date}', { date: date(expires_at) })}
                >
                  <ConfirmedAction
                    aria-label={t('Withdraw the request to {email}', { email })}
                    question={t('Withdraw the request to {email}?', { email })}
                    consequence={t('It can then no longer be accepted.')}
                    act={() => customers.withdraw(id)}
                  >
                    {t('Withdraw')}
                  </ConfirmedAction>
                </Entry>
              ))}
            </ul>
            <Pagination
              page={pagination.page}
              pages={pagination.pages}
              onChange={requests.setPage}
            />
          </>
        )}
      </Loaded>
    </Panel>
  )
}
