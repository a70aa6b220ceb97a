import type { LinkState, Message, SessionUser } from '../../../src/core/index.ts'
import type { Attributes } from '../page/dom.ts'

export type FrameName = 'account' | 'tutorial' | 'application' | 'settings'

export type MenuGroup =
  'home' | 'customers' | 'investigate' | 'connect' | 'configure' | 'developers'

export type Visitor = Pick<SessionUser, 'uid' | 'role' | 'show_tutorial' | 'isMsp' | 'technician'>

export interface Visit {
  url: URL
  user: Visitor | undefined
  /** Where a signed-out visitor was heading. */
  referrer?: string
  /** What the link that opened the page carried. */
  link?: LinkState
  /** A marketplace subscription waits to be linked. */
  hasPurchase?: boolean
}

export interface RouteInput extends Visit {
  params: Record<string, string>
}

export interface Route {
  /** Matched exactly; `:name` stands for one segment. */
  path: string
  title: Message
  frame: FrameName
  tag: `sonde-${string}`
  attributes?: (input: RouteInput) => Attributes
  /** Whoever it does not allow is sent to `/`, and finds no link to the page. */
  allows?: (input: RouteInput) => boolean
  /** The group of the main menu that links to the page, or the settings menu. */
  menu?: MenuGroup | 'settings'
  /** The link carries the element's `badge` view. */
  badge?: boolean
}

export interface Match {
  route: Route
  params: Record<string, string>
}
