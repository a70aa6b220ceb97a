import { css } from '@emotion/react'
import type { ReactElement } from 'react'
import { token } from '../theme/tokens.ts'

interface LogoProps {
  name?: string
  /** A provider's own image, in place of the mark and the name. */
  src?: string | null
  height?: number
}

const lockup = css`
  display: inline-flex;
  align-items: center;
  gap: 0.45em;
  font-weight: 600;
  letter-spacing: -0.02em;
  vertical-align: top;
`

/** The mark is a probe and the two echoes that it sends out. */
export function Logo({ name = 'Sonde', src, height = 32 }: LogoProps): ReactElement {
  if (src) return <img part="logo" src={src} alt={name} height={height} />
  return (
    <span part="logo" css={[lockup, { fontSize: height * 0.62 }]}>
      <svg aria-hidden width={height} height={height} viewBox="0 0 32 32">
        <rect width="32" height="32" rx="8" fill={token.accent} />
        <g fill="none" stroke={token.onAccent} strokeWidth="2.4" strokeLinecap="round">
          <circle cx="10.5" cy="21.5" r="1.4" fill={token.onAccent} />
          <path d="M10 14a8 8 0 0 1 8 8" />
          <path d="M10 8a14 14 0 0 1 14 14" opacity=".6" />
        </g>
      </svg>
      {name}
    </span>
  )
}
