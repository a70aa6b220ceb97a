import { attributeName } from '../runtime/attributes.ts'

export type Props = Record<string, unknown>

type Callback = (...input: unknown[]) => unknown

export interface Connection {
  /** `drawn` names what React has written to the element itself. */
  update(props: Props, drawn: string[]): void
}

/** `onSondeSignedIn` hears `sonde-signed-in`. */
export function isListener(prop: string): boolean {
  return /^onSonde[A-Z]/.test(prop)
}

/** Keeps an element in step with the props that React cannot hand to it. It ends with the element. */
export function connect(element: HTMLElement, properties: string[]): Connection {
  let latest: Props = {}
  let lastDrawn: string[] = []
  const relays: Record<string, Callback> = {}

  /** One function for good: an inline one is new at each render, which is no change of settings. */
  function relay(prop: string): Callback {
    return (relays[prop] ??= (...input) => (latest[prop] as Callback | undefined)?.(...input))
  }

  function valueOf(props: Props, prop: string): unknown {
    return typeof props[prop] === 'function' ? relay(prop) : props[prop]
  }

  return {
    update(props, drawn) {
      const before = latest
      latest = props
      for (const prop of properties) {
        const value = valueOf(props, prop)
        if (value !== valueOf(before, prop)) Reflect.set(element, prop, value)
      }
      for (const prop of Object.keys(props).filter((name) => isListener(name) && props[name])) {
        element.addEventListener(attributeName(prop).slice('on-'.length), relay(prop))
      }
      // React 19 assigns `undefined` to a prop that has gone, which leaves lang="undefined".
      for (const name of lastDrawn) if (!drawn.includes(name)) element.removeAttribute(name)
      lastDrawn = drawn
    },
  }
}
