import { useStore } from '@nanostores/react'
import { useState, type ReactElement } from 'react'
import type { RoamingDevice } from '../../../../contract/api/roaming.ts'
import type { RoamingDevices } from '../../../../core/collectors/roaming/devices.ts'
import { useTranslate } from '../../../runtime/hooks.ts'
import { Button } from '../../../ui/controls/button.tsx'
import { Row } from '../../../ui/controls/layout.tsx'
import type { Column } from '../../../ui/controls/table.tsx'
import { ActionButton } from '../../../ui/settings/action-button.tsx'
import { LastSeen } from '../../../ui/settings/last-seen.tsx'
import { PagedTable } from '../../../ui/settings/paged-table.tsx'
import { SearchField } from '../../../ui/settings/search-field.tsx'

interface DeviceListProps {
  devices: RoamingDevices
  gatewayId: string
  mayChange: boolean
}

function Actions({ devices, id, name }: { devices: RoamingDevices } & RoamingDevice): ReactElement {
  const t = useTranslate()
  return (
    <Row justify="flex-end">
      <Button
        size="small"
        aria-label={t('Show set-up of {name}', { name })}
        onClick={() => devices.$opened.set(id)}
      >
        {t('Show set-up')}
      </Button>
      <ActionButton
        danger
        button={{ 'aria-label': t('Replace secret of {name}', { name }) }}
        title={t('Replace the secret of {name}?', { name })}
        confirmLabel={t('Replace secret')}
        perform={() => devices.rotate(id)}
      >
        {t('The device cannot look up names until you set it up with the new one.')}
      </ActionButton>
      <ActionButton
        danger
        button={{ 'aria-label': t('Revoke {name}', { name }) }}
        title={t('Revoke {name}?', { name })}
        confirmLabel={t('Revoke')}
        perform={() => devices.revoke(id)}
      >
        {t(
          'The device cannot look up names until its DNS setting is removed. Its history is kept.',
        )}
      </ActionButton>
    </Row>
  )
}

/** Left out while the gateway has no device. */
export function DeviceList({
  devices,
  gatewayId,
  mayChange,
}: DeviceListProps): ReactElement | null {
  const t = useTranslate()
  const { data, status } = useStore(devices.list.$state)
  const search = useStore(devices.$search)
  // Emptying the search loads the list again, which must not take the field away.
  const [isShown, setShown] = useState(false)
  const hasAny = search !== '' || data?.pagination.count !== 0
  if (status !== 'loading' && hasAny !== isShown) setShown(hasAny)
  if (!isShown) return null

  const columns: Column<RoamingDevice>[] = [
    { header: t('Device'), cell: ({ name }) => name },
    { header: t('Last seen'), cell: ({ last_seen_at }) => <LastSeen at={last_seen_at} /> },
  ]
  if (mayChange) {
    columns.push({
      header: t('Actions'),
      align: 'end',
      cell: (device) => <Actions devices={devices} {...device} />,
    })
  }
  return (
    <>
      <SearchField label={t('Search devices')} $search={devices.$search} />
      <PagedTable
        label={t('Roaming devices')}
        keptAs={`devices of ${gatewayId}`}
        list={devices.list}
        columns={columns}
        rowKey={({ id }) => id}
        empty={t('No device matches your search.')}
      />
    </>
  )
}
