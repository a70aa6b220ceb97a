import { cloneElement, createContext, useContext, useId } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { createPortal } from 'react-dom'

/** The light-DOM parent of the enclosing credential form's controls. */
export const SlottedContext = createContext<HTMLElement | undefined>(undefined)

/**
 * Inside a `CredentialForm`, puts its child in the page's own tree and shows it here. Elsewhere it
 * draws the child in place. The child's `css` reaches the child itself, but nothing within it.
 */
export function Slotted({ children }: { children: ReactElement<{ slot?: string }> }): ReactNode {
  const fields = useContext(SlottedContext)
  const slot = useId()
  if (!fields) return children
  return (
    <>
      <slot name={slot} />
      {createPortal(cloneElement(children, { slot }), fields)}
    </>
  )
}
