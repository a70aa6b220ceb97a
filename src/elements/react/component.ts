import {
  createElement,
  forwardRef,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useSyncExternalStore,
  type ForwardRefExoticComponent,
  type ReactNode,
} from 'react'
import { asAttributes } from './attributes.ts'
import { connect, isListener, type Connection, type Props } from './connection.ts'

/** What the build reads from the manifest for one component. */
export interface ComponentDescription {
  name: string
  tag: string
  /** By prop, the attributes whose name is another. */
  attributes: Record<string, string>
  /** The props that never appear in markup. */
  properties: string[]
  /** Defines the tag, if it is still free. */
  define(): void
}

/** React 18 warns of a layout effect on a server. */
const useCommit = typeof document === 'undefined' ? useEffect : useLayoutEffect

const NEVER_CHANGES = () => (): void => {}

/** True on a server, and while React takes over its markup. */
function useIsFromServer(): boolean {
  return useSyncExternalStore(
    NEVER_CHANGES,
    () => false,
    () => true,
  )
}

/**
 * Where its tag is defined already, a server's markup would start before hydration: with no
 * `getToken`, and unheard. So a session gets no server yet, and an element a session that is not there.
 */
function heldBack(tag: string): Props {
  return tag === 'sonde-session' ? { apiBase: undefined } : { session: 'sonde-awaits-hydration' }
}

/** A React component that draws one tag, and hands it properties and listeners. */
export function createComponent({
  name,
  tag,
  attributes,
  properties,
  define,
}: ComponentDescription): ForwardRefExoticComponent<Props> {
  const Component = forwardRef<HTMLElement, Props>(function Sonde({ children, ...props }, ref) {
    const element = useRef<HTMLElement>(null)
    const connection = useRef<Connection>(undefined)
    const drawn = Object.entries({ ...props, ...(useIsFromServer() && heldBack(tag)) })
    const markup = asAttributes(
      drawn.filter(([prop]) => !properties.includes(prop) && !isListener(prop)),
      attributes,
    )

    useCommit(() => {
      define()
      connection.current ??= connect(element.current as HTMLElement, properties)
      connection.current.update(props, Object.keys(markup))
    })
    // After the effect above, so that a ref only ever holds an element that has its methods.
    useImperativeHandle(ref, () => element.current as HTMLElement, [])

    return createElement(tag, { ...markup, ref: element }, children as ReactNode)
  })
  Component.displayName = name
  return Component
}
