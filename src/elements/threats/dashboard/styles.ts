import { css } from '@emotion/react'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { textSize, token } from '../../ui/theme/tokens.ts'

export const cell = css`
  display: grid;
  grid-template-columns: minmax(0, 1fr);
`

/** Panels lie side by side where their order and the width allow it, and otherwise fill a row. */
export const grid = css`
  display: flex;
  flex-wrap: wrap;
  gap: 16px;
  > * {
    flex: 1 1 100%;
    min-width: 0;
  }
  > [data-panel='timeline'] {
    flex: 7 1 max(580px, 54%);
    container: sonde / inline-size;
  }
  > [data-panel='distributions'] {
    flex: 5 1 max(440px, 36%);
  }
  > [data-half] {
    flex-basis: max(380px, 46%);
  }
  > :is([data-panel='rankings'], [data-panel='notifications']) {
    align-self: start;
  }
  @media print {
    display: block;
    > * + * {
      margin-top: 16px;
    }
  }
`

export const title = css`
  display: flex;
  flex: 1 1 320px;
  align-items: center;
  justify-content: space-between;
  gap: 8px;
  min-width: 0;
  min-height: 54px;
  > :first-of-type {
    min-width: 0;
  }
  h1,
  p {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  ${upTo.narrow} {
    h1 {
      font-size: ${textSize(20)};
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
