import { useStore } from '@nanostores/react'
import { useEffect, useRef, useState, type ReactElement } from 'react'
import type { DataPresence } from '../../../core/threats/dashboard/data-presence.ts'
import { PANELS, readPanels, type PanelName } from '../../../core/threats/dashboard/panels.ts'
import { createReport } from '../../../core/threats/summary/report.ts'
import UploadsPanel from '../../collectors/uploads/view.tsx'
import { reportFault } from '../../runtime/events.ts'
import { useHost, useModel } from '../../runtime/hooks.ts'
import Assistant from '../assistant/view.tsx'
import Distributions from '../distributions/view.tsx'
import Status from '../status/view.tsx'
import ThreatTimeline from '../threat-timeline/view.tsx'
import { Attention } from './attention.tsx'
import { Cell } from './cell.tsx'
import { FirstSteps } from './first-steps.tsx'
import { NotificationsPanel, RankingsPanel } from './folded-panels.tsx'
import { grid } from './styles.ts'

const HALF_WIDTH: PanelName[] = ['rankings', 'notifications', 'assistant', 'uploads']
const NOT_PRINTED: PanelName[] = ['notifications', 'assistant', 'uploads']

function useChosenPanels(text: string): PanelName[] {
  const host = useHost()
  const { chosen, unknown } = readPanels(text)
  const names = unknown.join(', ')
  useEffect(() => {
    if (!names) return
    const message = `The dashboard has no panel called ${names}. Use ${PANELS.join(', ')}.`
    reportFault(host, 'unknown_panel', message, names)
  }, [host, names])
  return chosen
}

interface PanelsProps {
  /** The `panels` attribute. */
  panels: string
  presence: DataPresence
}

export function Panels({ panels, presence }: PanelsProps): ReactElement {
  const chosen = useChosenPanels(panels)
  const hasData = !useStore(presence.$state).data?.isEmpty
  const open = useStore(useModel(createReport).$state).data?.all_open_incidents
  const timeline = useRef<HTMLDivElement>(null)
  const [wasEmpty, setWasEmpty] = useState(false)
  if (!hasData && !wasEmpty) setWasEmpty(true)

  // A sign-in or a reported mail can open an incident before any traffic has arrived.
  const hasVerdict = hasData || (open !== undefined && open.total + open.outside_labels > 0)
  const startsOpen = chosen.length > 0
  const views: Record<PanelName, ReactElement | false> = {
    status: hasVerdict && <Status />,
    attention: hasVerdict && <Attention />,
    timeline: hasData && <ThreatTimeline />,
    distributions: hasData && <Distributions withoutRankings />,
    rankings: hasData && <RankingsPanel startsOpen={startsOpen} />,
    notifications: hasData && <NotificationsPanel startsOpen={startsOpen} />,
    assistant: hasData && <Assistant />,
    uploads: (
      <UploadsPanel isPushedDown={hasData} onPeriodShown={() => timeline.current?.focus()} />
    ),
  }

  const shown = (chosen.length > 0 ? chosen : PANELS).filter((name) => views[name])
  const cells = shown.map((name) => (
    <Cell
      // Made anew for an empty company, so that it appears at the top and does not jump there.
      key={name === 'uploads' ? `${name} ${wasEmpty}` : name}
      data-panel={name}
      data-half={HALF_WIDTH.includes(name) || undefined}
      data-print={NOT_PRINTED.includes(name) ? 'hide' : undefined}
      {...(name === 'timeline' && { ref: timeline, tabIndex: -1 })}
    >
      {views[name]}
    </Cell>
  ))
  if (!hasData) {
    cells.splice(
      shown.includes('uploads') ? shown.indexOf('uploads') : shown.length,
      0,
      <Cell key="first-steps" data-half data-print="hide">
        <FirstSteps presence={presence} />
      </Cell>,
    )
  }
  return <div css={grid}>{cells}</div>
}
