import type { Provider, Session } from '../../../src/core/index.ts'
import type { Destination } from '../routing/guards.ts'

export interface FrameContext {
  session: Session
  /** Undefined until the server has said who runs it. */
  provider: Provider | undefined
  destination: Destination
}

/** What surrounds the page's element. */
interface FrameParts {
  header?: HTMLElement
  sidebar?: HTMLElement
  menu?: HTMLElement
  footer?: HTMLElement
}

export type Frame = (context: FrameContext) => FrameParts
