import { css } from '@emotion/react'
import { upTo } from '../kit/theme/breakpoints.ts'
import { textSize, token } from '../kit/theme/tokens.ts'

export const columns = css`
  display: grid;
  grid-template-columns: 3fr 2fr;
  align-items: start;
  gap: 16px;
  ${upTo.medium} {
    grid-template-columns: 1fr;
  }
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
  display: flex;
  gap: 24px;
  > div {
    padding-left: 24px;
    border-left: 1px solid ${token.border};
  }
  dt {
    color: ${token.textMuted};
    font-size: ${textSize(13)};
  }
  dd {
    font-size: ${textSize(20)};
    font-weight: 600;
  }
  ${upTo.medium} {
    flex-basis: 100%;
    flex-direction: column;
    gap: 4px;
    padding-top: 16px;
    border-top: 1px solid ${token.border};
    > div {
      display: flex;
      align-items: baseline;
      justify-content: space-between;
      padding: 0;
      border: 0;
    }
    dd {
      font-size: ${textSize(15)};
    }
  }
`
