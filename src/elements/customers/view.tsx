import { useStore } from '@nanostores/react'
import { useState, type ReactElement } from 'react'
import { createCustomers, type Customers } from '../../core/msp/customers.ts'
import { isCustomerManager } from '../../core/session/user.ts'
import { useModel, useSession, useTranslate } from '../kit/base/hooks.ts'
import { Alert } from '../kit/controls/alert.tsx'
import { Button } from '../kit/controls/button.tsx'
import { Card, cardStyles } from '../kit/controls/card.tsx'
import { EmptyState } from '../kit/controls/empty-state.tsx'
import { Row, Stack } from '../kit/controls/layout.tsx'
import { Loaded } from '../kit/controls/loaded.tsx'
import { Text } from '../kit/controls/text.tsx'
import { PlusIcon } from '../kit/icons/actions.tsx'
import { LockIcon } from '../kit/icons/objects.tsx'
import { AddDialog, RequestDialog } from './dialogs.tsx'
import { PartnerKeyPanel } from './partner-key.tsx'
import { SentRequests } from './requests.tsx'
import { CustomerSearch } from './search.tsx'
import { CustomerTable } from './table.tsx'

const DIALOGS = { add: AddDialog, request: RequestDialog }

function ManagerPage({ customers }: { customers: Customers }): ReactElement {
  const t = useTranslate()
  const [{ dialog, notice }, show] = useState<{ dialog?: 'add' | 'request'; notice?: string }>({})
  const OpenDialog = dialog && DIALOGS[dialog]

  return (
    <Stack part="customers">
      <Row
        part="card header"
        justify="space-between"
        gap={16}
        css={[cardStyles, { paddingBlock: 16 }]}
      >
        <Stack gap={2}>
          <h1 part="title">{t('Customers')}</h1>
          <Text muted>{t('The companies that you supervise')}</Text>
        </Stack>
        <Row>
          <Button onClick={() => show({ dialog: 'request' })}>{t('Request access')}</Button>
          <Button variant="primary" icon={<PlusIcon />} onClick={() => show({ dialog: 'add' })}>
            {t('Add customer')}
          </Button>
        </Row>
      </Row>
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
    </Stack>
  )
}

export default function CustomersPage(): ReactElement {
  const t = useTranslate()
  const user = useStore(useSession().$user)
  const customers = useModel(createCustomers)

  // Keyed, so that a key that was just made is not left on screen for the next person.
  if (isCustomerManager(user) && !user?.isMsp) {
    return <ManagerPage key={user?.uid} customers={customers} />
  }
  return (
    <Card>
      {user ? (
        <EmptyState icon={<LockIcon size={24} />} title={t('This is for customer managers')}>
          {t('The operator of this service can make you one.')}
        </EmptyState>
      ) : (
        <Loaded loader={customers.list}>{() => null}</Loaded>
      )}
    </Card>
  )
}
