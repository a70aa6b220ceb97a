import { useStore } from '@nanostores/react'
import type { ReactElement } from 'react'
import type { Period } from '../../../core/format/periods.ts'
import { createReport } from '../../../core/threats/summary/report.ts'
import type { GapKind } from '../../../contract/api/coverage.ts'
import { useModel } from '../../runtime/hooks.ts'
import { useDrillDown } from '../../ui/drill-down/use-drill-down.tsx'
import { GapLine } from './gap-line.tsx'

interface GapsProps {
  /** The session's period by default. */
  period?: Period
  /** All kinds by default. */
  kinds?: readonly GapKind[]
}

/** For beside a result that is empty, so that it does not pass for an all-clear. */
export function Gaps({ period, kinds }: GapsProps): ReactElement {
  const { data } = useStore(useModel((session) => createReport(session, period), [period]).$state)
  const { open, dialog } = useDrillDown('gaps')
  return (
    <>
      {data?.coverage.gaps
        .filter((gap) => kinds?.some((kind) => kind === gap.kind) ?? true)
        .map((gap) => (
          <GapLine key={gap.kind} gap={gap} open={open} />
        ))}
      {dialog}
    </>
  )
}
