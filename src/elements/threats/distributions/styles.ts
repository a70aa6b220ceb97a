import { css } from '@emotion/react'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { textSize, tint, token } from '../../ui/theme/tokens.ts'

const ROW_HEIGHT = 36
/** Two headings, two lists of five rows, and the gap between them. */
export const COLUMN_HEIGHT = 2 * 28 + 10 * ROW_HEIGHT + 16

/** One heading over ten rows, then two over seven. */
export const COLUMN_HEIGHTS = [28 + 10 * ROW_HEIGHT, 2 * 28 + 7 * ROW_HEIGHT + 16, COLUMN_HEIGHT]

export const columns = css`
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(176px, 100%), 1fr));
  gap: 24px 32px;
  ${upTo.wide} {
    column-gap: 24px;
  }
`

export const heading = css`
  display: flex;
  align-items: baseline;
  justify-content: space-between;
  gap: 8px;
  min-height: 28px;
  border-bottom: 1px solid ${token.border};
  font-size: ${textSize(13)};
  h3 {
    font-size: inherit;
  }
  span {
    color: ${token.textMuted};
    white-space: nowrap;
  }
  @media print {
    font-size: ${textSize(11)};
  }
`

export const list = css`
  margin: 0;
  padding: 0;
  list-style: none;
  ul {
    padding-inline-start: 16px;
    font-size: ${textSize(13)};
  }
`

export const row = css`
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto;
  align-content: center;
  gap: 2px 12px;
  width: calc(100% + 16px);
  min-height: ${ROW_HEIGHT}px;
  margin-inline: -8px;
  padding: 2px 8px;
  border: 0;
  border-radius: ${token.radius};
  background: none;
  color: ${token.textMuted};
  font: inherit;
  text-align: start;
  > :first-of-type {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
    @media print {
      font-size: ${textSize(12)};
      overflow-wrap: anywhere;
      white-space: normal;
    }
  }
  &:enabled {
    color: ${token.text};
    cursor: pointer;
  }
  &:enabled:hover {
    background: ${token.surfaceMuted};
  }
`

export const track = css`
  grid-column: 1 / -1;
  height: 6px;
  border-radius: 3px;
  background: ${tint(token.text, 7)};
  print-color-adjust: exact;
  > span {
    display: block;
    height: 100%;
    border-radius: inherit;
    forced-color-adjust: none;
  }
`

export const withMachine = css`
  display: grid;
  grid-template-columns: minmax(0, 1fr) auto;
  align-items: center;
  gap: 12px;
  > [part~='button'] {
    padding: 4px 7px;
  }
`
