import { css } from '@emotion/react'
import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import { TOP_ROWS, type Concern } from '../../../contract/api/summary.ts'
import { plural } from '../../../contract/i18n/message.ts'
import { defang } from '../../../contract/rules/defang.ts'
import { machineText } from '../../../contract/rules/machine-text.ts'
import {
  createReport,
  openIncidentsPath,
  openMachinesPath,
  type Report,
} from '../../../core/threats/summary/report.ts'
import { useModel, useTranslate } from '../../runtime/hooks.ts'
import { Badge } from '../../ui/controls/badge.tsx'
import { Button } from '../../ui/controls/button.tsx'
import { EmptyState } from '../../ui/controls/empty-state.tsx'
import { Link } from '../../ui/controls/link.tsx'
import { Loaded } from '../../ui/controls/loaded.tsx'
import { Panel } from '../../ui/controls/panel.tsx'
import { Skeleton } from '../../ui/controls/skeleton.tsx'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { ChevronRightIcon } from '../../ui/icons/actions.tsx'
import { ShieldIcon } from '../../ui/icons/objects.tsx'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { textSize, token } from '../../ui/theme/tokens.ts'
import { SeverityBadge } from '../../ui/threats/severity-badge.tsx'
import { ThreatBadge } from '../../ui/threats/threat-badge.tsx'
import { ThreatName } from '../../ui/threats/threat-name.tsx'
import UnmatchedNote from '../coverage/unmatched-note.tsx'
import { Mention } from '../incidents/mention.tsx'
import { useTimes } from '../incidents/use-times.ts'

/** Kept in every state, so that the panels below stay where they are. */
const room = css`
  --row-height: ${textSize(58)};
  --rows-height: calc(${TOP_ROWS} * var(--row-height));
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  min-height: var(--rows-height);
  ${upTo.medium} {
    --row-height: ${textSize(112)};
  }
  @media print {
    min-height: 0;
  }
`

/** The machine over when it was last seen at it, and beside them the worst threat over its name. */
const row = css`
  display: grid;
  grid-template: 'who kind open' auto 'when name open' auto / minmax(0, 1fr) minmax(0, 1fr) auto;
  align-content: center;
  align-items: center;
  gap: 2px 16px;
  min-height: var(--row-height);
  border-top: 1px solid ${token.border};
  break-inside: avoid;
  ${upTo.medium} {
    grid-template:
      'who open' auto 'kind open' auto 'name open' auto 'when open' auto / minmax(0, 1fr)
      auto;
  }
`

/** A long name is cut here. The incident itself has all of it. */
const name = css`
  grid-area: name;
  @media screen {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
    wbr {
      display: none;
    }
  }
`

interface RowProps {
  concern: Concern
  report: Report
  open(path: string): void
}

function ConcernRow({ concern, report, open }: RowProps): ReactElement {
  const t = useTranslate()
  const times = useTimes()
  const { machine, open_incidents: count, last_contact_at: last } = concern
  const adversary = defang(concern.adversary)
  const subject = machine
    ? t('{adversary} on {machine}', { adversary, machine: machineText(machine) })
    : adversary
  const unnamed =
    report.attention.machines === null ? t('Your plan does not name the machine') : t('No machine')
  return (
    <li part="incident" css={row}>
      <strong css={{ gridArea: 'who' }}>
        {machine ? <Mention machine={machine} onOpen={open} /> : unnamed}
      </strong>
      <div css={{ gridArea: 'kind', display: 'flex', flexWrap: 'wrap', gap: 6 }}>
        <SeverityBadge severity={concern.severity} />
        <ThreatBadge type={concern.threat_type} />
        {concern.sample && <Badge tone="accent">{t('Sample')}</Badge>}
      </div>
      <div css={name}>
        <ThreatName name={concern.adversary} />
      </div>
      <div css={{ gridArea: 'when', color: token.textMuted, fontSize: textSize(13) }}>
        {machine && count > 1 && (
          <>
            <Link
              css={{ minHeight: 24 }}
              onClick={() => open(openIncidentsPath(report, { machine: machine.machine_id }))}
            >
              {t(plural(count, { one: '# open incident', other: '# open incidents' }))}
            </Link>
            {' · '}
          </>
        )}
        <time dateTime={last} title={times.exact(last)}>
          {times.relative(last)}
        </time>
      </div>
      <Button
        size="small"
        aria-label={t('Investigate {name}', { name: subject })}
        css={{ gridArea: 'open', [upTo.narrow]: { padding: '4px 7px' } }}
        onClick={() => open(`/incidents/${concern.incident_id}`)}
      >
        <span css={{ [upTo.narrow]: { display: 'none' } }}>{t('Investigate')}</span>
        <ChevronRightIcon />
      </Button>
    </li>
  )
}

/** The machines to deal with, each with its worst open incident. */
export function Attention(): ReactElement {
  const t = useTranslate()
  const loader = useModel(createReport)
  const { data } = useStore(loader.$state)
  const { open, dialog } = useDrillDown('attention')
  const machines = data?.attention.machines
  return (
    <Panel
      title={t('Needs attention')}
      description={
        data && machines ? (
          <Link onClick={() => open(openMachinesPath(data))}>
            {t(
              plural(machines, {
                one: '# machine with open incidents',
                other: '# machines with open incidents',
              }),
            )}
          </Link>
        ) : (
          t('Open incidents of any date')
        )
      }
      actions={
        <Button
          size="small"
          onClick={() =>
            open(data?.all_open_incidents.total ? openIncidentsPath(data) : '/incidents')
          }
        >
          {t('All incidents')}
        </Button>
      }
    >
      <div css={[room, { alignItems: data?.attention.first.length ? 'start' : 'center' }]}>
        <Loaded loader={loader} skeleton={<Skeleton height="var(--rows-height)" />}>
          {(report) =>
            report.attention.first.length > 0 ? (
              <ul
                aria-label={t('Needs attention')}
                css={{ margin: 0, padding: 0, listStyle: 'none' }}
              >
                {report.attention.first.map((concern) => (
                  <ConcernRow
                    key={concern.machine?.machine_id ?? concern.incident_id}
                    {...{ concern, report, open }}
                  />
                ))}
              </ul>
            ) : (
              <EmptyState icon={<ShieldIcon size={24} />} title={t('No incidents to show')}>
                <UnmatchedNote>
                  {report.labels.length > 0
                    ? t('No machine with these labels has an open incident.')
                    : t('No incident is open.')}
                </UnmatchedNote>
              </EmptyState>
            )
          }
        </Loaded>
      </div>
      {dialog}
    </Panel>
  )
}
