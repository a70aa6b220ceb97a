import { createContext } from 'react'
import type { Session } from '../../../core/session/session.ts'

export type Theme = 'light' | 'dark'

export interface ElementContextValue {
  host: HTMLElement
  session: Session | undefined
  theme: Theme
  language: string
}

export const ElementContext = createContext<ElementContextValue | undefined>(undefined)
