import { css } from '@emotion/react'
import { upTo } from '../kit/theme/breakpoints.ts'
import { textSize, tint, token } from '../kit/theme/tokens.ts'

/** As high as the figures, so that nothing below moves while they load. */
export const body = css`
  display: grid;
  gap: 16px;
  min-height: 168px;
`

export const verdictIcon = css`
  display: grid;
  flex: none;
  place-items: center;
  width: 56px;
  height: 56px;
  border-radius: ${token.radiusLarge};
`

export const figures = css`
  display: grid;
  grid-template-columns: minmax(0, 2fr) repeat(3, minmax(0, 1fr));
  gap: 16px 24px;
  padding-top: 16px;
  border-top: 1px solid ${token.border};
  dt,
  small {
    color: ${token.textMuted};
    font-size: ${textSize(13)};
  }
  ${upTo.wide} {
    grid-template-columns: repeat(3, minmax(0, 1fr));
    > :first-of-type {
      grid-column: 1 / -1;
    }
  }
  ${upTo.narrow} {
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
  }
`

export const amount = css`
  font-size: ${textSize(24)};
  font-weight: 600;
  line-height: 1.4;
`

export const figureButton = css`
  min-width: 24px;
  min-height: 24px;
  padding: 0;
  border: 0;
  background: none;
  color: inherit;
  text-align: start;
  text-decoration: underline dotted ${token.borderStrong} 1px;
  text-underline-offset: 4px;
  cursor: pointer;
  &:hover {
    color: ${token.accent};
    text-decoration: underline 1px;
  }
`

export const severityButton = css`
  padding: 2px 8px;
  border: 1px solid transparent;
  border-radius: ${token.radius};
  background: ${tint('currentColor', 9)};
  font-size: ${textSize(13)};
  cursor: pointer;
  &:hover {
    border-color: currentColor;
  }
`
