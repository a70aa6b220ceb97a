import { createElement, type ReactElement, type ReactNode } from 'react'

export { flushSync } from 'react-dom'

// React's server renderer has no portals and no shadow roots. While the build renders the login,
// these take the place of the modules that need them, and leave markers in the markup.

type Marker = Record<string, string | undefined>

export function createPortal(children: ReactNode, marker: Marker): ReactElement {
  return createElement('sonde-portal', marker, children)
}

export function createLightForm(slot: string, label?: string): Record<string, Marker> {
  return { form: {}, root: { into: 'root', slot, label }, fields: { into: 'fields' } }
}

export function adoptStyles(): void {}

export function shownValues(): never {
  throw new Error('Nothing is submitted while the build renders a form.')
}

export function ShadowScope({ children }: { children: ReactNode }): ReactNode {
  return children
}
