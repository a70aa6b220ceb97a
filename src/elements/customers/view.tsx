import { useStore } from '@nanostores/react'
import { useState, type ReactElement } from 'react'
import { createCustomers } from '../../core/msp/customers.ts'
import { isCustomerManager } from '../../core/session/user.ts'
import { useModel, useSession, useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Button } from '../kit/controls/button.tsx'
import { Card, cardStyles } from '../kit/controls/card.tsx'
import { EmptyState } from '../kit/controls/empty-state.tsx'
import { Stack } from '../kit/controls/layout.tsx'
import { PlusIcon } from '../kit/icons/actions.tsx'
import { LockIcon } from '../kit/icons/objects.tsx'
import { SettingsPage } from '../kit/settings/page.tsx'
import { AddDialog, RequestDialog } from './dialogs.tsx'
import { PartnerKeyPanel } from './partner-key.tsx'
import { SentRequests } from './requests.tsx'
import { CustomerSearch } from './search.tsx'
import { CustomerTable } from './table.tsx'

const DIALOGS = { add: AddDialog, request: RequestDialog }

function ManagersOnly(): ReactElement {
  const t = useTranslate()
  return (
    <Card>
      <EmptyState icon={<LockIcon size={24} />} title={t('This is for customer managers')}>
        {t('The operator of this service can make you one.')}
      </EmptyState>
    </Card>
  )
}

export default function CustomersPage(): ReactElement {
  const t = useTranslate()
  const user = useStore(useSession().$user)
  const customers = useModel(createCustomers)
  const [{ dialog, notice }, show] = useState<{ dialog?: 'add' | 'request'; notice?: string }>({})
  const OpenDialog = dialog && DIALOGS[dialog]
  const title = t('Customers')

  if (!isCustomerManager(user) || user?.isMsp) {
    return (
      <SettingsPage title={title}>
        <ManagersOnly />
      </SettingsPage>
    )
  }

  const actions = (
    <>
      <Button onClick={() => show({ dialog: 'request' })}>{t('Request access')}</Button>
      <Button variant="primary" icon={<PlusIcon />} onClick={() => show({ dialog: 'add' })}>
        {t('Add customer')}
      </Button>
    </>
  )
  return (
    <SettingsPage
      title={title}
      description={t('The companies that you supervise')}
      actions={actions}
    >
      {notice && <Alert tone="success">{notice}</Alert>}
      <Stack part="card" css={cardStyles}>
        <CustomerSearch directory={customers}>
          {(rows) => <CustomerTable rows={rows} customers={customers} />}
        </CustomerSearch>
      </Stack>
      <SentRequests customers={customers} />
      <PartnerKeyPanel />
      {OpenDialog && (
        <OpenDialog
          customers={customers}
          onDone={(notice) => show({ notice })}
          onClose={() => show({})}
        />
      )}
    </SettingsPage>
  )
}
