import type { ComponentProps, ReactElement } from 'react'
import { ErrorBoundary } from '../kit/base/error-boundary.tsx'
import { useHost } from '../kit/base/hooks.ts'
import { place } from './styles.ts'

/** A panel's room on the dashboard. A fault in the panel stays inside it. */
export function Place({ children, ...div }: ComponentProps<'div'>): ReactElement {
  return (
    <div css={place} {...div}>
      <ErrorBoundary host={useHost()}>{children}</ErrorBoundary>
    </div>
  )
}
