import { css } from '@emotion/react'
import { upTo } from '../kit/theme/breakpoints.ts'
import { token } from '../kit/theme/tokens.ts'

export const columns = css`
  display: grid;
  grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
  align-items: start;
  gap: 16px;
  ${upTo.medium} {
    grid-template-columns: minmax(0, 1fr);
  }
`

export const place = css`
  display: grid;
  grid-template-columns: minmax(0, 1fr);
`

/** Pages break badly inside a flex container. */
export const blockOnPaper = css`
  @media print {
    display: block;
    > * + * {
      margin-top: 16px;
    }
  }
`

export const pickers = css`
  ${upTo.narrow} {
    flex-basis: 100%;
    > * {
      flex: 1 1 120px;
    }
    > :has(form) {
      flex-basis: 100%;
    }
    [part~='field'] {
      flex: 1 1 120px;
    }
  }
`

export const labelButton = css`
  display: flex;
  align-items: center;
  justify-content: space-between;
  gap: 8px;
  width: 200px;
  padding-block: 0;
  cursor: pointer;
  > span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  > svg {
    color: ${token.textMuted};
  }
  ${upTo.narrow} {
    width: 100%;
  }
`

export const labelList = css`
  max-height: 280px;
  margin: -4px;
  padding: 4px;
  overflow-y: auto;
  > * {
    flex: none;
  }
`
