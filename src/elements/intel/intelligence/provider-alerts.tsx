import type { ReactElement } from 'react'
import type { ProviderRule } from '../../../contract/api/alerts.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Row } from '../../ui/controls/layout.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { SEVERITY_NAMES } from '../../ui/threats/names.ts'
import { FORMAT_NAMES } from './alert-fields.tsx'

export function ProviderAlerts({ rules }: { rules: ProviderRule[] }): ReactElement | null {
  const t = useTranslate()
  if (rules.length === 0) return null
  const isAlerted = rules.some(({ lowest_severity }) => lowest_severity)
  return (
    <Panel
      title={isAlerted ? t('Your provider is alerted too') : t('Your provider is not alerted')}
      description={t('Only the provider can change these rules')}
    >
      {rules.map(({ provider, format, lowest_severity, health, is_exception }, index) => (
        <Row key={index} css={{ overflowWrap: 'anywhere' }}>
          <Text>{`${provider} · ${t(FORMAT_NAMES[format])}`}</Text>
          <Badge>
            {lowest_severity
              ? t('Lowest severity: {severity}', { severity: t(SEVERITY_NAMES[lowest_severity]) })
              : t('No alerts')}
          </Badge>
          {health && <Badge>{t('Collectors and feeds')}</Badge>}
          {is_exception && <Badge tone="warning">{t('Exception for this company')}</Badge>}
        </Row>
      ))}
    </Panel>
  )
}
