import type { ReactElement, ReactNode } from 'react'
import { Logo } from '../kit/art/logo.tsx'
import type { LoginProps } from './definition.ts'
import { PromoPanel } from './promo.tsx'
import * as styles from './styles.ts'
import { useProvider } from './use-provider.ts'

interface AccountFrameProps {
  layout: LoginProps['layout']
  onFocus: () => void
  children: ReactNode
}

export function AccountFrame({ layout, onFocus, children }: AccountFrameProps): ReactElement {
  const { settled, provider } = useProvider()
  const isSplit = layout === 'split'
  return (
    <div part="frame" css={isSplit && styles.split}>
      {isSplit && (
        <div part="promo" css={styles.promo}>
          <slot name="promo">
            <PromoPanel />
          </slot>
        </div>
      )}
      <div part="main" css={isSplit && styles.main}>
        <div part="card" css={styles.card} onFocus={onFocus}>
          <div css={styles.logo}>
            {/* Left empty until the provider is known, so that no other brand flashes by. */}
            <slot name="logo">
              {settled && <Logo name={provider?.name} src={provider?.logo_url} />}
            </slot>
          </div>
          {children}
        </div>
      </div>
    </div>
  )
}
