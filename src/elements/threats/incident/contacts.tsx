import { css } from '@emotion/react'
import { type ReactElement } from 'react'
import type { IncidentDetail } from '../../../contract/api/incident-detail.ts'
import { HOUR } from '../../../contract/rules/wall-clock.ts'
import { formatExact } from '../../../core/format/number-formats.ts'
import { useLanguage, useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Button } from '../../ui/controls/button.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Table } from '../../ui/controls/table.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { token } from '../../ui/theme/tokens.ts'
import { threatColor } from '../../ui/threats/names.ts'
import { useTimes } from '../incidents/use-times.ts'

const chart = css`
  display: flex;
  align-items: flex-end;
  height: 144px;
  border-top: 1px dashed ${token.border};
  border-bottom: 1px solid ${token.borderStrong};
  print-color-adjust: exact;
  forced-color-adjust: none;
  > div {
    flex: 1;
  }
  > div > div {
    width: clamp(1px, 80%, 48px);
    height: 100%;
    margin: auto;
    border-radius: 3px 3px 0 0;
    background: currentColor;
  }
`

export function Contacts({ incident, timeline }: IncidentDetail): ReactElement {
  const t = useTranslate()
  const language = useLanguage()
  const { exact, day, timeZone: zone } = useTimes()
  const [asTable, setAsTable] = useKept(`contacts of ${incident.id} as table`, false)
  const highest = Math.max(1, ...timeline.map(({ count }) => count))
  const peak = t('Highest bar: {count}', { count: formatExact(highest, language) })
  const [first = 0, second = first] = timeline.map(({ datetime }) => Date.parse(datetime))
  // The shortest day has 23 hours.
  const nameOf = second - first >= 23 * HOUR ? day : exact
  const ends = timeline.filter((_, index) => index === 0 || index === timeline.length - 1)

  return (
    <Panel
      title={t('Contacts over time')}
      description={t('Times are in {zone}.', { zone })}
      actions={
        <Button size="small" onClick={() => setAsTable(!asTable)}>
          {asTable ? t('Show as chart') : t('Show as table')}
        </Button>
      }
    >
      {asTable ? (
        <Table
          label={t('Contacts over time')}
          rows={timeline.filter(({ count }) => count > 0)}
          rowKey={({ datetime }) => datetime}
          columns={[
            { header: t('Time'), cell: ({ datetime }) => nameOf(datetime) },
            {
              header: t('Contacts'),
              align: 'end',
              cell: ({ count }) => formatExact(count, language),
            },
          ]}
        />
      ) : (
        <Stack gap={4} role="img" aria-label={`${t('Contacts over time')}. ${peak}`}>
          <Text muted small>
            {peak}
          </Text>
          <div part="chart" css={chart} style={{ color: threatColor(incident.threat_type) }}>
            {timeline.map(({ datetime, count }) => (
              <div
                key={datetime}
                title={`${nameOf(datetime)}: ${formatExact(count, language)}`}
                style={{ height: count && `max(2px, ${(count / highest) * 100}%)` }}
              >
                <div />
              </div>
            ))}
          </div>
          <Row justify={ends.length > 1 ? 'space-between' : 'center'}>
            {ends.map(({ datetime }) => (
              <Text key={datetime} muted small>
                {nameOf(datetime)}
              </Text>
            ))}
          </Row>
        </Stack>
      )}
    </Panel>
  )
}
