import { css } from '@emotion/react'
import type { ReactElement } from 'react'
import type { CollectorState } from '../../../../contract/rules/collector-state.ts'
import { Stack } from '../../../ui/controls/layout.tsx'
import { Spinner } from '../../../ui/controls/spinner.tsx'
import { Text } from '../../../ui/controls/text.tsx'
import { ClockIcon } from '../../../ui/icons/objects.tsx'
import { CheckCircleIcon } from '../../../ui/icons/status.tsx'
import { tint, token } from '../../../ui/theme/tokens.ts'

const waiting = css`
  display: flex;
  align-items: center;
  gap: 12px;
  padding: 12px 16px;
  border: 1px dashed ${token.borderStrong};
  border-radius: ${token.radius};
  color: ${token.accent};
  overflow-wrap: anywhere;
`

const reached = css`
  border: 1px solid ${tint(token.success, 28)};
  background: ${tint(token.success, 7)};
  color: ${token.success};
`

const lapsed = css`
  border: 1px solid ${tint(token.warning, 28)};
  background: ${tint(token.warning, 7)};
  color: ${token.warning};
`

const LOOKS = {
  waiting: { style: undefined, icon: <Spinner size={20} /> },
  active: { style: reached, icon: <CheckCircleIcon size={22} /> },
  silent: { style: lapsed, icon: <ClockIcon size={22} /> },
}

interface ProgressProps {
  state: CollectorState
  title: string
  children: string
}

/** Something awaited, which turns green by itself, and stays so only while it is true. */
export function Progress({ state, title, children }: ProgressProps): ReactElement {
  return (
    <div part="status" css={[waiting, LOOKS[state].style]}>
      {LOOKS[state].icon}
      <Stack gap={0}>
        {/* Counts stay outside the live region, which would read out every change. */}
        <strong role="status" css={{ color: token.text }}>
          {title}
        </strong>
        <Text muted small>
          {children}
        </Text>
      </Stack>
    </div>
  )
}
