import { useEffect, useState, type ReactElement, type ReactNode } from 'react'
import { Stack } from '../kit/controls/layout.tsx'
import { Skeleton } from '../kit/controls/skeleton.tsx'
import { blockOnPaper } from './styles.ts'

const LONGEST_WAIT_MS = 1000

interface CurtainProps {
  /** It is not yet known which panels and banners there will be. */
  waiting: boolean
  children: ReactNode
}

/** Lets the panels load unseen for a moment, so that a late banner does not push them down. */
export function Curtain({ waiting, children }: CurtainProps): ReactElement {
  const [isOverdue, setOverdue] = useState(false)
  useEffect(() => {
    const timer = setTimeout(() => setOverdue(true), LONGEST_WAIT_MS)
    return () => clearTimeout(timer)
  }, [])
  const isClosed = waiting && !isOverdue
  return (
    <div css={{ position: 'relative' }}>
      <Stack css={[blockOnPaper, isClosed && { visibility: 'hidden' }]}>{children}</Stack>
      {isClosed && (
        <Stack css={{ position: 'absolute', inset: '0 0 auto' }}>
          <Skeleton height={200} />
          <Skeleton height={400} />
        </Stack>
      )}
    </div>
  )
}
