import { css } from '@emotion/react'
import { upTo } from '../../ui/theme/breakpoints.ts'
import { textSize, tint, token } from '../../ui/theme/tokens.ts'

/** Each width has room for the longest wording, so that nothing below moves when it arrives. */
export const body = css`
  display: flex;
  flex-direction: column;
  gap: 16px;
  min-height: calc(var(--_sonde-verdict-height) + 16px + var(--_sonde-figures-height));
  --_sonde-verdict-height: ${textSize(76)};
  --_sonde-figures-height: ${textSize(100)};
  ${upTo.wide} {
    --_sonde-verdict-height: ${textSize(124)};
    --_sonde-figures-height: ${textSize(184)};
  }
  ${upTo.narrow} {
    --_sonde-verdict-height: ${textSize(184)};
    --_sonde-figures-height: ${textSize(264)};
  }
  @media print {
    && {
      --_sonde-verdict-height: 0px;
      --_sonde-figures-height: 0px;
    }
  }
`

export const verdictRow = css`
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) auto;
  align-items: center;
  gap: 4px 16px;
  ${upTo.wide} {
    grid-template-columns: auto minmax(0, 1fr);
  }
  ${upTo.narrow} {
    column-gap: 12px;
    align-items: start;
  }
`

export const verdictIcon = css`
  display: grid;
  place-items: center;
  width: 56px;
  height: 56px;
  border-radius: ${token.radiusLarge};
  ${upTo.narrow} {
    width: 44px;
    height: 44px;
  }
`

export const verdictTitle = css`
  font-size: ${textSize(20)};
  ${upTo.narrow} {
    font-size: ${textSize(16)};
  }
`

export const verdictFacts = css`
  display: grid;
  justify-items: end;
  font-size: ${textSize(13)};
  ${upTo.wide} {
    display: flex;
    flex-wrap: wrap;
    grid-column: 1 / -1;
    align-items: center;
    column-gap: 16px;
  }
`

export const figures = css`
  display: grid;
  grid-template-columns: minmax(0, 2fr) repeat(3, minmax(0, 1fr));
  align-content: space-between;
  gap: 8px 24px;
  flex: 1;
  padding-top: 16px;
  border-top: 1px solid ${token.border};
  dt,
  small {
    color: ${token.textMuted};
    font-size: ${textSize(13)};
  }
  small {
    display: block;
    line-height: 1.35;
  }
  ${upTo.wide} {
    grid-template-columns: repeat(3, minmax(0, 1fr));
    > :first-of-type {
      grid-column: 1 / -1;
    }
  }
  ${upTo.narrow} {
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding-top: 8px;
    > div {
      display: grid;
      grid-template-columns: minmax(0, 1fr) auto;
      align-items: baseline;
    }
    dt {
      color: inherit;
      font-size: inherit;
      font-weight: 500;
    }
    dd {
      display: contents;
    }
    dd > :not([part~='amount']) {
      grid-column: 1 / -1;
    }
  }
`

export const amount = css`
  font-size: ${textSize(24)};
  font-weight: 600;
  line-height: 1.4;
  ${upTo.narrow} {
    font-size: ${textSize(20)};
    text-align: end;
  }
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
