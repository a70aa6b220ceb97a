import type { ReactElement } from 'react'
import { defang } from '../../../core/rules/defang.ts'
import { token } from '../theme/tokens.ts'

/** A hostile name or address, defanged. Never put it inside a link. */
export function ThreatName({ name }: { name: string }): ReactElement {
  return (
    <bdi
      part="threat-name"
      translate="no"
      css={{ fontFamily: token.fontMono, fontSize: '0.93em', overflowWrap: 'anywhere' }}
    >
      {defang(name)}
    </bdi>
  )
}
