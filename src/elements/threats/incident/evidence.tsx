import { type ReactElement } from 'react'
import type { IncidentEvidence } from '../../../contract/api/incident-detail.ts'
import { momentPath } from '../../../core/threats/search/filter.ts'
import { useTranslate } from '../../runtime/hooks.ts'
import { useKept } from '../../runtime/kept.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Row, Stack } from '../../ui/controls/layout.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Text } from '../../ui/controls/text.tsx'
import { ThreatBadge } from '../../ui/threats/threat-badge.tsx'
import { ThreatName } from '../../ui/threats/threat-name.tsx'
import { Mention } from '../incidents/mention.tsx'
import { useTimes } from '../incidents/use-times.ts'
import { Reasons } from './reasons.tsx'
import { entries } from './styles.ts'

const SHOWN_AT_FIRST = 3

interface EvidenceProps {
  /** The incident's. */
  id: string
  evidence: IncidentEvidence[]
  onOpen(path: string): void
}

export function Evidence({ id, evidence, onOpen }: EvidenceProps): ReactElement {
  const t = useTranslate()
  const { exact } = useTimes()
  const [showsAll, setShowsAll] = useKept(`all findings of ${id}`, false)
  const shown = showsAll ? evidence : evidence.slice(0, SHOWN_AT_FIRST)
  return (
    <Panel title={t('Why we believe it')}>
      <ul css={entries}>
        {shown.map((finding, index) => (
          <li key={index}>
            <Stack gap={6}>
              <Reasons finding={finding} />
              <Row gap={6}>
                {finding.score !== null && (
                  <Badge tone="danger">
                    {t('Score: {score} of 100', { score: finding.score })}
                  </Badge>
                )}
                <ThreatBadge type={finding.threat_type} />
                <Badge>{finding.confirmed ? t('Known indicator') : t('Behaviour')}</Badge>
                {finding.found_afterwards && <Badge>{t('Found in earlier traffic')}</Badge>}
              </Row>
              <Text muted small>
                {exact(finding.at)}
                {finding.client && ' · '}
                {finding.client && (
                  <Mention
                    machine={{ ...finding, client: finding.client, name: finding.client_name }}
                    onOpen={onOpen}
                  />
                )}
                {finding.destination && ' → '}
                {finding.destination && <ThreatName name={finding.destination} />}
              </Text>
              {finding.machine_id && (
                <Text small>
                  <Link onClick={() => onOpen(momentPath(finding, finding.at))}>
                    {t('What it did before and after')}
                  </Link>
                </Text>
              )}
            </Stack>
          </li>
        ))}
      </ul>
      {evidence.length > SHOWN_AT_FIRST && (
        <Link onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? t('Show fewer') : t('Show all {count} findings', { count: evidence.length })}
        </Link>
      )}
    </Panel>
  )
}
