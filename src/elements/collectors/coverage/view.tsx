import type { ReactElement } from 'react'
import type { Visibility } from '../../../contract/api/visibility.ts'
import { msg, plural } from '../../../contract/i18n/message.ts'
import { TEST_ADDRESS, TEST_NAME } from '../../../contract/rules/test-contacts.ts'
import { createVisibility } from '../../../core/collectors/visibility.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Table } from '../../ui/controls/table.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { LastSeen } from '../../ui/settings/last-seen.tsx'
import { textSize } from '../../ui/theme/tokens.ts'
import { MachineLink } from '../../ui/threats/machine-link.tsx'
import { Threats } from './threats.tsx'

const heading = { fontSize: textSize(14) }

function WithoutDns({ count, machines }: Visibility['without_dns']): ReactElement {
  const t = useTranslate()
  const { open, dialog } = useDrillDown('coverage')
  const more = machines ? count - machines.length : 0
  return (
    <Stack gap={8}>
      <h3 css={heading}>{t('In firewall logs, but never in DNS')}</h3>
      <Text muted>
        {t(
          'These machines may use another resolver or encrypted DNS, so the names that they look up are not checked.',
        )}
      </Text>
      {machines ? (
        <Row gap={16}>
          {machines.map(({ id, name, address }) => (
            <MachineLink key={id} id={id} name={name} address={address} onOpen={open} />
          ))}
          {more > 0 && t(plural(more, { one: 'and # more machine', other: 'and # more machines' }))}
        </Row>
      ) : (
        <Text>{t('Your plan does not include machine detail. Upgrade to see the machines.')}</Text>
      )}
      {dialog}
    </Stack>
  )
}

function Tests({ collectors }: Pick<Visibility, 'collectors'>): ReactElement {
  const t = useTranslate()
  return (
    <Stack gap={8}>
      <h3 css={heading}>{t('Last tests')}</h3>
      <Text muted>
        {t(
          msg(
            'To test a collector, look up {name} or connect to {address} from a machine that it watches. Both are harmless.',
            { name: TEST_NAME, address: TEST_ADDRESS },
          ),
        )}
      </Text>
      <Table
        label={t('Last tests')}
        rows={collectors}
        rowKey={({ id }) => id}
        columns={[
          { header: t('Collector'), cell: ({ name }) => name },
          {
            header: t('Last 24 hours'),
            cell: ({ events }) => t(plural(events, { one: '# event', other: '# events' })),
          },
          { header: t('Test last arrived'), cell: ({ tested_at }) => <LastSeen at={tested_at} /> },
        ]}
      />
    </Stack>
  )
}

export default function Coverage(): ReactElement {
  const t = useTranslate()
  const loader = useModel(createVisibility)
  return (
    <Panel
      title={t('Coverage')}
      description={t(
        'What can be found in the data that arrived in the last 24 hours, without the sample',
      )}
    >
      <Loaded loader={loader}>
        {({ events, threats, without_dns, collectors }) => (
          <Stack gap={24}>
            {events > 0 ? (
              <Threats threats={threats} />
            ) : (
              <Text>{t('No traffic has arrived in that time, so no threat can be seen.')}</Text>
            )}
            {without_dns.count > 0 && <WithoutDns {...without_dns} />}
            {collectors.length > 0 && <Tests collectors={collectors} />}
          </Stack>
        )}
      </Loaded>
    </Panel>
  )
}
