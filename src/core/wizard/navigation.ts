import { is, literal, optional, record, string, type, type Infer } from 'superstruct'
import type { Session } from '../session/types.ts'

const navigationState = type({
  /** The English name of the chosen metadata type, which is also its message id. */
  label: optional(string()),
  /** A data-source id. Empty when the appliance is to be the resolver. */
  category: optional(string()),
  /** The id of a device in the template catalogue. */
  device: optional(string()),
})

const stored = type({ version: literal(1), states: record(string(), navigationState) })

/** What one screen chose for the next. */
export type NavigationState = Infer<typeof navigationState>

export interface NavigationMemory {
  stateAt(view: string): NavigationState
  remember(view: string, state: NavigationState): void
}

/**
 * Keeps each screen's state in the tab, so that it outlasts a reload and needs nothing from a
 * host that routes by itself. Get it through `session.shared`.
 */
export function createNavigationMemory(session: Session): NavigationMemory {
  const { tabStorage } = session.environment
  const known = new Map<string, Record<string, NavigationState>>()

  function key(): string {
    const { scope = '' } = session.$settings.get()
    return `sonde:wizard:${session.$apiUrl.get()}:${scope}:${session.$company.get()?.uuid}`
  }

  function read(): Record<string, NavigationState> {
    try {
      const value: unknown = JSON.parse(tabStorage.getItem(key()) ?? 'null')
      return is(value, stored) ? value.states : {}
    } catch {
      return {}
    }
  }

  const states = (): Record<string, NavigationState> => known.get(key()) ?? read()

  return {
    stateAt: (view) => states()[view] ?? {},
    remember(view, state) {
      const next = { ...states(), [view]: state }
      known.set(key(), next)
      try {
        tabStorage.setItem(key(), JSON.stringify({ version: 1, states: next }))
      } catch {
        // Where storage is blocked, the state lasts as long as the page.
      }
    },
  }
}
