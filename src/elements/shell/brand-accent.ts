import { useStore } from '@nanostores/react'
import { useLayoutEffect } from 'react'
import { brandOf } from '../../core/theme/brand.ts'
import { useHost, useSession } from '../runtime/hooks.ts'
import { adoptStyles, dropStyles } from '../runtime/sheet.ts'
import { PRIVATE_PREFIX } from '../ui/theme/tokens.ts'

/** Makes the provider's accent the element's default. A page's own `--sonde-accent` still wins. */
export function useBrandAccent(): void {
  const root = useHost().shadowRoot
  const accent = brandOf(useStore(useSession().$user))?.accent
  const color = accent && `light-dark(${accent.light},${accent.dark})`
  useLayoutEffect(() => {
    if (!root || !color) return
    const css = `div.sonde-root { ${PRIVATE_PREFIX}-accent: var(--sonde-accent, ${color}) }`
    adoptStyles(root, css)
    return () => dropStyles(root, css)
  }, [root, color])
}
